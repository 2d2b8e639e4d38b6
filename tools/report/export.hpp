#pragma once

// The files of `clobber bugs export`. Each takes a scrubbed dossier that has a finding.

#include "oracle/analyser.hpp"
#include "tools/report/dossier.hpp"
#include "tools/report/template.hpp"

namespace clobber {

/// The case on the generic device, with the sub-group sizes of the run that failed.
Evaluation evaluate_dossier(Analyser& analyser, const Dossier& dossier);

/// A C program that needs only OpenCL: it exits with 0 on a correct driver, and not where the bug is.
std::string format_repro(const Dossier& dossier, const Evaluation& evaluation);

/// The form of that program for an offline compiler, which it runs. `fields` are those that both forms have.
std::string format_offline_repro(const Dossier& dossier, Fields fields);

/// A report for the driver's bug tracker, in Markdown.
std::string format_report(const Dossier& dossier, const Evaluation& evaluation);

}  // namespace clobber
