#include "oracle/frontend/syntax_tree.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include <unordered_map>

#include "oracle/frontend/clang_versions.hpp"
#include "oracle/frontend/kernels.hpp"

namespace clobber {
namespace {

using llvm::dyn_cast;
using llvm::isa;

std::string spell(const clang::ASTContext& context, clang::QualType written) {
  const clang::QualType type = written.getCanonicalType().getUnqualifiedType();
  if (type->isBooleanType()) return "bool";
  if (const auto element = element_type(context, type); element && !type->isEnumeralType())
    return element->name();
  if (type->isPointerType()) {
    const clang::QualType pointee = type->getPointeeType();
    const clang::LangAS space = pointee.getAddressSpace();
    std::string text;
    if (space == clang::LangAS::opencl_global) text = "global ";
    if (space == clang::LangAS::opencl_local) text = "local ";
    if (space == clang::LangAS::opencl_constant) text = "constant ";
    if (pointee.isConstQualified()) text += "const ";
    if (pointee.isVolatileQualified()) text += "volatile ";
    return text + spell(context, pointee) + " *";
  }
  if (const auto* array = context.getAsConstantArrayType(type)) {
    const std::string element = spell(context, array->getElementType());
    const size_t at = std::min(element.find('['), element.size());
    return element.substr(0, at) + "[" + std::to_string(array->getZExtSize()) + "]" + element.substr(at);
  }
  return type.getAsString(context.getPrintingPolicy());
}

TypeClass classify(clang::QualType type) {
  if (type->isVoidType()) return TypeClass::Void;
  if (type->isArithmeticType() || type->isVectorType()) return TypeClass::Number;
  if (type->isPointerType()) return TypeClass::Pointer;
  if (type->isArrayType()) return TypeClass::Array;
  return type->isRecordType() ? TypeClass::Record : TypeClass::Other;
}

NodeKind kind_of(const clang::Stmt& code) {
  switch (code.getStmtClass()) {
    case clang::Stmt::DeclStmtClass: return NodeKind::Declaration;
    case clang::Stmt::CompoundStmtClass: return NodeKind::Block;
    case clang::Stmt::NullStmtClass: return NodeKind::Empty;
    case clang::Stmt::IfStmtClass: return NodeKind::If;
    case clang::Stmt::ForStmtClass: return NodeKind::For;
    case clang::Stmt::WhileStmtClass: return NodeKind::While;
    case clang::Stmt::DoStmtClass: return NodeKind::Do;
    case clang::Stmt::SwitchStmtClass: return NodeKind::Switch;
    case clang::Stmt::CaseStmtClass:
    case clang::Stmt::DefaultStmtClass: return NodeKind::Case;
    case clang::Stmt::LabelStmtClass: return NodeKind::Label;
    case clang::Stmt::GotoStmtClass: return NodeKind::Goto;
    case clang::Stmt::BreakStmtClass: return NodeKind::Break;
    case clang::Stmt::ContinueStmtClass: return NodeKind::Continue;
    case clang::Stmt::ReturnStmtClass: return NodeKind::Return;
    case clang::Stmt::IntegerLiteralClass:
    case clang::Stmt::FloatingLiteralClass:
    case clang::Stmt::CharacterLiteralClass:
    case clang::Stmt::StringLiteralClass:
    case clang::Stmt::CXXBoolLiteralExprClass: return NodeKind::Literal;
    case clang::Stmt::DeclRefExprClass: return NodeKind::Name;
    case clang::Stmt::ParenExprClass: return NodeKind::Parentheses;
    case clang::Stmt::UnaryOperatorClass: return NodeKind::Unary;
    case clang::Stmt::CompoundAssignOperatorClass:
    case clang::Stmt::BinaryOperatorClass:
      return llvm::cast<clang::BinaryOperator>(code).isAssignmentOp() ? NodeKind::Assignment
                                                                      : NodeKind::Binary;
    case clang::Stmt::ConditionalOperatorClass: return NodeKind::Conditional;
    case clang::Stmt::AsTypeExprClass: return NodeKind::Call;
    case clang::Stmt::CallExprClass:
      return llvm::cast<clang::CallExpr>(code).getDirectCallee() != nullptr ? NodeKind::Call
                                                                            : NodeKind::Other;
    case clang::Stmt::CStyleCastExprClass: return NodeKind::Cast;
    case clang::Stmt::ArraySubscriptExprClass: return NodeKind::Subscript;
    case clang::Stmt::MemberExprClass: return NodeKind::Member;
    case clang::Stmt::ExtVectorElementExprClass: return NodeKind::Swizzle;
    case clang::Stmt::InitListExprClass: return NodeKind::InitList;
    case clang::Stmt::CompoundLiteralExprClass:
      return llvm::cast<clang::Expr>(code).getType()->isVectorType() ? NodeKind::VectorLiteral
                                                                     : NodeKind::Other;
    default: return NodeKind::Other;
  }
}

struct Part {
  const clang::Stmt* code = nullptr;
  Role role = Role::None;
};

/// The children as they are written. Some may be null.
std::vector<Part> parts_of(const clang::Stmt& code, NodeKind kind) {
  if (const auto* s = dyn_cast<clang::IfStmt>(&code)) {
    return {{s->getCond(), Role::Condition}, {s->getThen(), Role::Body}, {s->getElse(), Role::Else}};
  }
  if (const auto* s = dyn_cast<clang::ForStmt>(&code)) {
    return {{s->getInit(), Role::Init},
            {s->getCond(), Role::Condition},
            {s->getInc(), Role::Step},
            {s->getBody(), Role::Body}};
  }
  if (const auto* s = dyn_cast<clang::WhileStmt>(&code))
    return {{s->getCond(), Role::Condition}, {s->getBody(), Role::Body}};
  if (const auto* s = dyn_cast<clang::DoStmt>(&code))
    return {{s->getBody(), Role::Body}, {s->getCond(), Role::Condition}};
  if (const auto* s = dyn_cast<clang::SwitchStmt>(&code))
    return {{s->getCond(), Role::Condition}, {s->getBody(), Role::Body}};
  if (const auto* s = dyn_cast<clang::CaseStmt>(&code)) return {{s->getLHS()}, {s->getSubStmt(), Role::Body}};
  if (const auto* s = dyn_cast<clang::DefaultStmt>(&code)) return {{s->getSubStmt(), Role::Body}};
  if (const auto* s = dyn_cast<clang::LabelStmt>(&code)) return {{s->getSubStmt(), Role::Body}};
  if (const auto* e = dyn_cast<clang::BlockExpr>(&code)) return {{e->getBody()}};

  const clang::Stmt* holder = &code;
  if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(&code);
      literal != nullptr && kind != NodeKind::Other) {
    holder = literal->getInitializer();
  }
  if (const auto* list = dyn_cast<clang::InitListExpr>(holder);
      list != nullptr && list->getSyntacticForm() != nullptr) {
    holder = list->getSyntacticForm();
  }
  std::vector<Part> parts;
  for (const clang::Stmt* child : holder->children()) parts.push_back({child});
  if (kind == NodeKind::Call && isa<clang::CallExpr>(code)) parts.erase(parts.begin());
  return parts;
}

/// True if the first operand of the node is written to, given whether the node itself is.
bool writes_first(const Node& node, const clang::Stmt* operand) {
  if (node.kind == NodeKind::Unary) return node.text == "++" || node.text == "--" || node.text == "&";
  if (node.kind == NodeKind::Assignment) return true;
  if (!node.is_written) return false;
  return node.kind == NodeKind::Parentheses ||
         !llvm::cast<clang::Expr>(operand)->IgnoreImpCasts()->getType()->isPointerType();
}

class TreeBuilder {
 public:
  explicit TreeBuilder(const clang::ASTContext& context)
      : context_(context),
        sources_(context.getSourceManager()),
        source_(sources_.getBufferData(sources_.getMainFileID())) {}

  SyntaxTree build() {
    add_declarations(context_.getTranslationUnitDecl()->decls(), std::nullopt);
    for (const auto& [id, target, member] : links_) {
      if (const auto found = ids_.find(target); found != ids_.end() && found->second != id)
        nodes_[id].*member = found->second;
    }
    return {std::move(nodes_)};
  }

 private:
  struct Link {
    NodeId node = 0;
    const clang::Decl* target = nullptr;
    std::optional<NodeId> Node::* member = nullptr;
  };

  /// Unset for code in another file, or that is only part of a macro's expansion.
  std::optional<SourceSpan> span_of(clang::SourceRange range) const {
    if (range.isInvalid()) return std::nullopt;
    const auto chars = clang::Lexer::makeFileCharRange(clang::CharSourceRange::getTokenRange(range), sources_,
                                                       context_.getLangOpts());
    if (chars.isInvalid() || !sources_.isWrittenInMainFile(chars.getBegin())) return std::nullopt;
    return SourceSpan{sources_.getFileOffset(chars.getBegin()), sources_.getFileOffset(chars.getEnd())};
  }

  /// The first token from this offset on; empty at the end of the file.
  SourceSpan token_at(uint32_t offset) const {
    clang::Lexer lexer(sources_.getLocForStartOfFile(sources_.getMainFileID()), context_.getLangOpts(),
                       source_.data(), source_.data() + offset, source_.data() + source_.size());
    clang::Token token;
    lexer.LexFromRawLexer(token);
    const uint32_t begin = sources_.getFileOffset(token.getLocation());
    return {begin, begin + token.getLength()};
  }

  std::string_view text(SourceSpan span) const { return source_.substr(span.begin, span.end - span.begin); }

  void take_if_next(NodeId id, std::string_view token) {
    if (const SourceSpan next = token_at(nodes_[id].span.end); text(next) == token)
      nodes_[id].span.end = next.end;
  }

  NodeId open(NodeKind kind, SourceSpan span, std::optional<NodeId> parent, Role role = Role::None) {
    const auto id = static_cast<NodeId>(nodes_.size());
    nodes_.push_back({.kind = kind, .role = role, .span = span, .parent = parent});
    if (parent) nodes_[*parent].children.push_back(id);
    return id;
  }

  /// Clang's ranges can end before those of their last parts do here.
  void cover_children(NodeId id) {
    Node& node = nodes_[id];
    if (!node.children.empty())
      node.span.end = std::max(node.span.end, nodes_[node.children.back()].span.end);
  }

  void set_type(NodeId id, clang::QualType type) {
    if (type.isNull()) return;
    Node& node = nodes_[id];
    node.type = spell(context_, type);
    node.type_class = classify(type);
    if (!type->isBooleanType() && !type->isEnumeralType()) node.element = element_type(context_, type);
    if (const auto* record = context_.getBaseElementType(type)->getAsRecordDecl())
      links_.push_back({id, record, &Node::record});
  }

  void set_name(NodeId id, clang::SourceLocation place, const clang::NamedDecl& named) {
    if (named.getIdentifier() != nullptr) {
      nodes_[id].text = named.getName();
      nodes_[id].name_span = span_of(place).value_or(SourceSpan());
    }
    const auto* function = dyn_cast<clang::FunctionDecl>(&named);
    const clang::Decl* target = &named;
    if (function != nullptr)
      target = function->isDefined() ? function->getDefinition() : function->getFirstDecl();
    links_.push_back({id, target, &Node::referent});
  }

  /// Puts those that share a `;` under one Declaration, unless `parent` is theirs already.
  template <class Range>
  void add_declarations(const Range& declarations, std::optional<NodeId> parent) {
    const bool grouped = parent && nodes_[*parent].kind == NodeKind::Declaration;
    NodeId group = parent.value_or(0);
    uint32_t group_end = 0;
    for (const clang::Decl* declaration : declarations) {
      const auto span = declaration->isImplicit() ? std::nullopt : span_of(declaration->getSourceRange());
      const auto* tag = dyn_cast<clang::TagDecl>(declaration);
      if (!span || (tag != nullptr && !tag->isThisDeclarationADefinition() && !tag->isFreeStanding()))
        continue;
      if (const auto* function = dyn_cast<clang::FunctionDecl>(declaration)) {
        if (!parent) add_function(*function, *span);
        continue;
      }
      if (!grouped && span->begin >= group_end) {
        SourceSpan last = isa<clang::EmptyDecl>(declaration) ? *span : token_at(span->end);
        while (last.begin != last.end && text(last) != ";") last = token_at(last.end);
        group = open(NodeKind::Declaration, {span->begin, last.end}, parent);
        group_end = last.end;
      }
      nodes_[group].span.begin = std::min(nodes_[group].span.begin, span->begin);
      if (tag != nullptr) {
        add_tag(*tag, *span, group);
      } else if (const auto* named = dyn_cast<clang::NamedDecl>(declaration)) {
        add_declarator(*named, *span, group);
      }
    }
  }

  NodeId declare(NodeKind kind, const clang::NamedDecl& named, SourceSpan span, std::optional<NodeId> parent,
                 clang::QualType type) {
    const NodeId id = open(kind, span, parent);
    ids_[&named] = id;
    set_name(id, named.getLocation(), named);
    set_type(id, type);
    for (const clang::Attr* attribute : named.attrs()) {
      const auto place = span_of(attribute->getLocation());
      if (!place || attribute->isImplicit() || attribute->isInherited() || attribute->isKeywordAttribute())
        continue;
      nodes_[open(NodeKind::Attribute, *place, id)].text = attribute->getSpelling();
    }
    return id;
  }

  void add_parameters(llvm::ArrayRef<clang::ParmVarDecl*> parameters, NodeId parent) {
    for (const clang::ParmVarDecl* parameter : parameters) {
      if (const auto span = span_of(parameter->getSourceRange()))
        declare(NodeKind::Parameter, *parameter, *span, parent, parameter->getType());
    }
  }

  void add_function(const clang::FunctionDecl& function, SourceSpan span) {
    const NodeId id = declare(NodeKind::Function, function, span, std::nullopt, function.getReturnType());
    nodes_[id].is_kernel = is_kernel(function);
    add_parameters(function.parameters(), id);
    if (function.doesThisDeclarationHaveABody()) {
      add_code({function.getBody(), Role::Body}, id);
    } else {
      take_if_next(id, ";");
    }
  }

  void add_tag(const clang::TagDecl& tag, SourceSpan span, NodeId group) {
    const auto* enumeration = dyn_cast<clang::EnumDecl>(&tag);
    const NodeId id = declare(enumeration != nullptr ? NodeKind::Enum : NodeKind::Record, tag, span, group,
                              clang_versions::tag_type(context_, tag));
    if (enumeration == nullptr) return add_declarations(tag.decls(), id);
    for (const clang::EnumConstantDecl* constant : enumeration->enumerators()) {
      if (const auto place = span_of(constant->getSourceRange())) {
        add_code({constant->getInitExpr()},
                 declare(NodeKind::Enumerator, *constant, *place, id, constant->getType()));
      }
    }
  }

  void add_declarator(const clang::NamedDecl& named, SourceSpan span, NodeId group) {
    const auto* alias = dyn_cast<clang::TypedefNameDecl>(&named);
    const auto* value = dyn_cast<clang::DeclaratorDecl>(&named);
    if (alias == nullptr && value == nullptr) return;
    const clang::TypeSourceInfo* written =
        alias != nullptr ? alias->getTypeSourceInfo() : value->getTypeSourceInfo();
    span.begin = span_of(named.getLocation()).value_or(span).begin;
    for (auto part = written->getTypeLoc(); !part.isNull(); part = part.getNextTypeLoc()) {
      if (part.getAs<clang::PointerTypeLoc>() || part.getAs<clang::ParenTypeLoc>() ||
          part.getAs<clang::BlockPointerTypeLoc>()) {
        span.begin =
            std::min(span.begin, span_of(part.getLocalSourceRange().getBegin()).value_or(span).begin);
      }
    }
    const auto* variable = dyn_cast<clang::VarDecl>(&named);
    const NodeKind kind = alias != nullptr      ? NodeKind::Typedef
                          : variable != nullptr ? NodeKind::Variable
                                                : NodeKind::Field;
    const NodeId id =
        declare(kind, named, span, group, alias != nullptr ? alias->getUnderlyingType() : value->getType());
    if (variable != nullptr && variable->hasInit()) {
      add_code({variable->getInit()}, id);
      cover_children(id);
    }
  }

  /// False if the code has no place of its own in the file; its parts may have.
  bool add_code(Part part, NodeId parent, bool written = false) {
    if (part.code == nullptr) return true;
    if (const auto* attributed = dyn_cast<clang::AttributedStmt>(part.code))
      return add_attributed(*attributed, part.role, parent);
    const auto* expression = dyn_cast<clang::Expr>(part.code);
    const clang::Stmt& code = expression != nullptr ? *expression->IgnoreImplicit() : *part.code;
    const std::optional<SourceSpan> span = span_of(code.getSourceRange());
    if (!span || !follows_siblings(*span, parent)) {
      for (const Part& inner : parts_of(code, NodeKind::Other)) add_code({inner.code}, parent);
      return false;
    }
    const bool statement =
        nodes_[parent].kind == NodeKind::Block || part.role == Role::Body || part.role == Role::Else;
    if (expression == nullptr || !statement) {
      const NodeId id = open(kind_of(code), *span, parent, part.role);
      nodes_[id].is_written = written;
      fill(id, code);
    } else {
      const NodeId id = open(NodeKind::Expression, *span, parent, part.role);
      add_code({&code}, id);
      cover_children(id);
      take_if_next(id, ";");
    }
    return true;
  }

  /// A macro can repeat or reorder its arguments.
  bool follows_siblings(SourceSpan span, NodeId parent) const {
    const Node& above = nodes_[parent];
    if (span.begin < above.span.begin || (above.is_expression() && span == above.span)) return false;
    if (above.children.empty()) return true;
    const Node& previous = nodes_[above.children.back()];
    return previous.kind == NodeKind::Attribute || previous.span.end <= span.begin;
  }

  /// A loop's hint, as an attribute or a pragma, counts as part of the loop.
  bool add_attributed(const clang::AttributedStmt& attributed, Role role, NodeId parent) {
    const auto id = static_cast<NodeId>(nodes_.size());
    if (!add_code({attributed.getSubStmt(), role}, parent)) return false;
    if (const auto start = span_of(attributed.getBeginLoc())) {
      const size_t line = source_.find_first_not_of(" \t", source_.rfind('\n', start->begin) + 1);
      nodes_[id].span.begin = source_[line] == '#' ? line : start->begin;
    }
    return true;
  }

  void fill(NodeId id, const clang::Stmt& code) {
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(&code))
      return add_declarations(declarations->decls(), id);
    describe(id, code);
    if (nodes_[id].kind == NodeKind::Literal) return;
    if (const auto* block = dyn_cast<clang::BlockExpr>(&code))
      add_parameters(block->getBlockDecl()->parameters(), id);
    const std::vector<Part> parts = parts_of(code, nodes_[id].kind);
    bool whole = true;
    for (size_t i = 0; i < parts.size(); ++i) {
      const bool lvalue_part = nodes_[id].kind != NodeKind::Other && nodes_[id].is_expression() && i == 0;
      whole &= add_code(parts[i], id, lvalue_part && writes_first(nodes_[id], parts[i].code));
    }
    cover_children(id);
    Node& node = nodes_[id];
    if (node.kind == NodeKind::VectorLiteral && isa<clang::CStyleCastExpr>(code)) take_if_next(id, ")");
    if (node.kind == NodeKind::Do || (node.kind >= NodeKind::Goto && node.kind <= NodeKind::Return))
      take_if_next(id, ";");
    // Readers rely on each kind's children being there.
    if (!whole && node.kind != NodeKind::Block) {
      node.kind = NodeKind::Other;
      for (const NodeId child : node.children) nodes_[child].role = Role::None;
    }
  }

  void describe(NodeId id, const clang::Stmt& code) {
    Node& node = nodes_[id];
    if (const auto* expression = dyn_cast<clang::Expr>(&code)) {
      set_type(id, expression->getType());
      if (code.getBeginLoc().isMacroID() && node.kind != NodeKind::Name &&
          token_at(node.span.begin) == node.span)
        node.kind = NodeKind::Literal;
    }
    if (node.kind == NodeKind::Literal) {
      node.text = text(node.span);
    } else if (const auto* name = dyn_cast<clang::DeclRefExpr>(&code)) {
      set_name(id, name->getLocation(), *name->getDecl());
    } else if (const auto* call = dyn_cast<clang::CallExpr>(&code);
               call != nullptr && node.kind == NodeKind::Call) {
      set_name(id, call->getCallee()->IgnoreParenImpCasts()->getExprLoc(), *call->getDirectCallee());
    } else if (const auto* member = dyn_cast<clang::MemberExpr>(&code)) {
      set_name(id, member->getMemberLoc(), *member->getMemberDecl());
    } else if (const auto* jump = dyn_cast<clang::GotoStmt>(&code)) {
      set_name(id, jump->getLabelLoc(), *jump->getLabel());
    } else if (const auto* label = dyn_cast<clang::LabelStmt>(&code)) {
      ids_[label->getDecl()] = id;
      set_name(id, label->getIdentLoc(), *label->getDecl());
    } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(&code)) {
      node.text = clang::UnaryOperator::getOpcodeStr(unary->getOpcode());
    } else if (const auto* binary = dyn_cast<clang::BinaryOperator>(&code)) {
      node.text = binary->getOpcodeStr();
    } else if (node.kind == NodeKind::Swizzle || node.kind == NodeKind::Call) {
      const bool swizzle = node.kind == NodeKind::Swizzle;
      node.name_span = swizzle ? span_of(code.getEndLoc()).value_or(SourceSpan()) : token_at(node.span.begin);
      node.text = text(node.name_span);
    } else if (const auto* cast = dyn_cast<clang::CStyleCastExpr>(&code);
               cast != nullptr && is_splat_literal(*cast)) {
      node.kind = NodeKind::VectorLiteral;
    }
  }

  /// Clang makes `(int4)(x)` a cast of `x`, and forgets the parentheses.
  bool is_splat_literal(const clang::CStyleCastExpr& cast) const {
    if (!cast.getType()->isVectorType()) return false;
    const auto type_end = span_of(cast.getRParenLoc());
    const auto operand = span_of(cast.getSubExpr()->getSourceRange());
    return type_end && operand && token_at(type_end->end).begin < operand->begin;
  }

  const clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  std::string_view source_;
  std::vector<Node> nodes_;
  std::unordered_map<const clang::Decl*, NodeId> ids_;
  std::vector<Link> links_;
};

}  // namespace

SyntaxTree syntax_tree(const ParsedProgram& program) { return TreeBuilder(*program.context()).build(); }

}  // namespace clobber
