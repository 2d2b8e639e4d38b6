#include "oracle/machine/fault.hpp"

#include <fmt/format.h>

namespace clobber::machine {
namespace {

struct Explanation {
  ProblemKind kind;
  std::string_view subject;
  std::string_view origin = "the value comes from here";
};

Explanation explain(Doubt doubt) {
  using enum ProblemKind;
  switch (doubt) {
    case Doubt::Uninitialised: return {Uninitialised, "an uninitialised value", "declared here"};
    case Doubt::Unwritten: return {Uninitialised, "memory that nothing has written"};
    case Doubt::Padding: return {Uninitialised, "a padding byte or lane"};
    case Doubt::Latitude:
      return {FloatLatitude, "a value that depends on the device's floating-point accuracy"};
    case Doubt::Address: return {ImplementationDefined, "a value that depends on an object's address"};
    case Doubt::ConversionRange:
      return {Domain, "a conversion to an integer type that cannot hold the value"};
    case Doubt::ClampOrder: return {Domain, "the result of clamp with a minimum above its maximum"};
    case Doubt::NotFinite: return {Domain, "the result of min or max of an infinity or a NaN"};
    case Doubt::MixRange: return {Domain, "the result of mix with a weight outside 0 to 1"};
    case Doubt::SmoothstepEdges:
      return {Domain, "the result of smoothstep with a NaN, or with edge0 >= edge1,"};
    case Doubt::Not24Bits: return {Domain, "the result of mul24 or mad24 with a factor of more than 24 bits"};
    case Doubt::OutsideImage: return {Sampler, "a pixel read from outside the image with no addressing mode"};
    case Doubt::Overflow: return {SignedOverflow, "a vector lane that overflowed its signed type"};
    case Doubt::ZeroDivisor: return {DivisionByZero, "a vector lane that was divided by zero"};
    case Doubt::Truth:
      return {ImplementationDefined, "the result of a vote, which may be any non-zero value,"};
    case Doubt::NotBoolean: return {Uninitialised, "a bool that was not set to 0 or 1"};
    case Doubt::DeviceChoice: break;
  }
  return {ImplementationDefined, "a value that the device may choose"};
}

}  // namespace

void fail_use(Tag tag, std::string_view use) {
  const Tag reason = as_number(tag);
  const Explanation explanation = explain(tag::doubt(reason));
  Fault fault{explanation.kind, fmt::format("{} {}", explanation.subject, use)};
  if (tag::site(reason) != 0) fault.marks.push_back({tag::site(reason), std::string(explanation.origin)});
  fault.blames_first_mark =
      !fault.marks.empty() && !tag::is_blank(reason) && explanation.kind != ProblemKind::FloatLatitude;
  fault.action = fault.blames_first_mark ? "used" : "";
  throw std::move(fault);
}

}  // namespace clobber::machine
