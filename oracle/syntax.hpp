#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/evaluation.hpp"

namespace clobber {

/// Beside each kind: what `Node::text` holds, then the children.
enum class NodeKind : uint8_t {
  // Declarations, whose text is their name.
  Function,    ///< Attributes, parameters, then the body unless it is a prototype.
  Parameter,   ///< Attributes.
  Variable,    ///< Attributes, then the initialiser. In `int a, b = 1;` the span of `b` is `b = 1`.
  Record,      ///< A struct or union's definition: attributes and member declarations.
  Field,       ///< Spans as a variable does.
  Typedef,     ///< Spans as a variable does.
  Enum,        ///< Its enumerators.
  Enumerator,  ///< Its value, if written.
  Attribute,   ///< The attribute's name, which is all that its span is sure to hold.
  // Statements, whose spans include their `;`.
  Declaration,  ///< Everything up to one `;`, in a function, a record or the file: what it declares.
  Block,
  Expression,  ///< An expression statement: the expression.
  Empty,
  If,
  For,
  While,
  Do,
  Switch,
  Case,   ///< The value (none for `default`), then the statement.
  Label,  ///< Its name; the statement.
  Goto,   ///< The label's name.
  Break,
  Continue,
  Return,
  // Expressions. Implicit conversions have no node.
  Literal,        ///< Its spelling. A macro such as INT_MAX is a literal too.
  Name,           ///< The name.
  Parentheses,    ///< The operand.
  Unary,          ///< The operator; the operand.
  Binary,         ///< The operator, which may be `,`; the operands.
  Assignment,     ///< The operator, as `=` or `+=`; the operands.
  Conditional,    ///< The three operands.
  Call,           ///< The function's name; the arguments.
  Cast,           ///< The operand.
  Subscript,      ///< The base and the index.
  Member,         ///< The field's name; the base.
  Swizzle,        ///< The components, as `xy` or `lo`; the base.
  VectorLiteral,  ///< The elements.
  InitList,       ///< The elements that are written.
  Other,          ///< Any other expression or statement.
};

/// A child's place in an `if`, a loop, a `switch`, a label or a function.
enum class Role : uint8_t { None, Init, Condition, Step, Body, Else };

enum class TypeClass : uint8_t { None, Void, Number, Pointer, Array, Record, Other };

/// An index into `SyntaxTree::nodes`.
using NodeId = uint32_t;

struct Node {
  NodeKind kind = NodeKind::Other;
  Role role = Role::None;
  SourceSpan span;
  std::optional<NodeId> parent;
  /// In source order.
  std::vector<NodeId> children;
  std::string text;
  /// Where the name in `text` stands, for a declaration, Name, Call, Member or Swizzle; else empty.
  SourceSpan name_span;
  /// The type of an expression or a declaration, or a function's result, as OpenCL C spells it without
  /// typedefs or outermost qualifiers: "uint4", "global int *", "struct S". A record's is its own.
  std::string type;
  TypeClass type_class = TypeClass::None;
  /// Set for TypeClass::Number, unless the type is `bool` or an enum.
  std::optional<ElementType> element;
  /// The Record that defines the type, or the type of the elements of an array.
  std::optional<NodeId> record;
  /// What a Name, Call, Member or Goto refers to, and a prototype's definition. Unset for a built-in.
  std::optional<NodeId> referent;
  /// A Function that is a kernel.
  bool is_kernel = false;
  /// An expression that is assigned to, incremented or has its address taken, or the base of one that is.
  bool is_written = false;

  bool is_statement() const { return kind >= NodeKind::Declaration && kind <= NodeKind::Return; }
  bool is_expression() const { return kind >= NodeKind::Literal; }
};

/// The code of a case's own file, as plain data. A parent comes before its children, and those with no
/// parent are Functions and Declarations. Code inside a macro's definition has no nodes of its own.
struct SyntaxTree {
  std::vector<Node> nodes;
};

}  // namespace clobber
