#include "reducer/rewrite.hpp"

namespace clobber::passes {
namespace {

Edit drop_fields(const Specimen& specimen, const Node& record, const std::vector<NodeId>& fields,
                 const std::vector<size_t>& positions) {
  std::vector<NodeId> dropped;
  dropped.reserve(positions.size());
  for (const size_t position : positions) dropped.push_back(fields[position]);
  Edit edit{record.span, remove_nodes(specimen, dropped)};
  for (const Node& list : specimen.nodes()) {
    if (list.kind != NodeKind::InitList || list.type_class != TypeClass::Record ||
        list.record != specimen.id(record))
      continue;
    const size_t count = list.children.size();
    if (count <= positions.size() && (count == 0 || positions[count - 1] == count - 1)) {
      edit.splices.push_back({list.span, "{0}"});
    } else {
      remove_items(specimen, list.children, positions, edit.splices);
    }
  }
  return edit;
}

}  // namespace

/// Drops the fields that nothing names, with their initialisers.
void fields(const Specimen& specimen, Edits& edits) {
  for (const Node& record : specimen.nodes()) {
    if (record.kind != NodeKind::Record) continue;
    std::vector<NodeId> all;
    for (const NodeId declaration : record.children) {
      for (const NodeId field : children_of(specimen, specimen[declaration], NodeKind::Field))
        all.push_back(field);
    }
    std::vector<size_t> unused;
    for (size_t i = 0; i < all.size(); ++i) {
      if (specimen.uses(specimen[all[i]]).empty()) unused.push_back(i);
    }
    // All of them, then halves, quarters and so on down to single fields, as far as that stays few edits.
    constexpr size_t most_parts = 16;
    for (size_t parts = 1; parts <= most_parts && parts / 2 < unused.size(); parts *= 2) {
      for (size_t part = 0; part < parts; ++part) {
        const std::vector<size_t> positions(unused.begin() + part * unused.size() / parts,
                                            unused.begin() + (part + 1) * unused.size() / parts);
        if (!positions.empty() && positions.size() < all.size())
          edits.push_back(drop_fields(specimen, record, all, positions));
      }
    }
  }
}

}  // namespace clobber::passes
