#include "oracle/lower/lowering.hpp"
#include "oracle/machine/queries.hpp"

namespace clobber::lower {
namespace {

/// to_global, to_local, to_private and get_fence.
RoutineBody address_space_builtin(std::string_view name) {
  static const std::map<std::string_view, Space> spaces = {
      {"to_global", Space::Global}, {"to_local", Space::Local}, {"to_private", Space::Private}};
  if (name == "get_fence")
    return [](const Invocation& call) { call.out[0] = {0, tag::undefined(Doubt::DeviceChoice, call.site)}; };
  const auto found = spaces.find(name);
  if (found == spaces.end()) return {};
  return [space = found->second](const Invocation& call) {
    const Word pointer = call.in[0];
    // The result is null only if the device cannot make the cast, and one with a flat memory always can.
    const bool elsewhere = tag::is_pointer(pointer.tag) && call.machine.memory.space(pointer) != space;
    call.out[0] = elsewhere ? Word{0, tag::undefined(Doubt::DeviceChoice, call.site)} : pointer;
  };
}

LaneFunction find_lane_builtin(const Overload& overload) {
  for (const auto find : {find_integer_builtin, find_relational_builtin, find_math_builtin}) {
    if (LaneFunction found = find(overload)) return found;
  }
  return {};
}

RoutineBody find_routine(const Overload& overload) {
  for (const auto find :
       {find_atomic_builtin, find_vector_builtin, find_geometric_builtin, find_image_builtin}) {
    if (RoutineBody found = find(overload)) return found;
  }
  return address_space_builtin(overload.name);
}

}  // namespace

Overload Lowering::overload_of(const clang::CallExpr* expression, bool used) const {
  Overload overload{.name = expression->getDirectCallee()->getNameAsString(),
                    .rules = options_.float_rules,
                    .result_used = used};
  if (!expression->getType()->isVoidType()) overload.result = element(expression->getType());
  for (const Expr* argument :
       llvm::reverse(llvm::ArrayRef(expression->getArgs(), expression->getNumArgs()))) {
    const QualType type = argument->getType();
    overload.parameters.insert(overload.parameters.begin(), element(type));
    if (type->isPointerType() && !type->isVoidPointerType() && !is_aggregate(type->getPointeeType()))
      overload.pointee = element(type->getPointeeType());
  }
  return overload;
}

Value Lowering::clang_builtin(const clang::CallExpr* expression) {
  const llvm::StringRef name = expression->getDirectCallee()->getName();
  if (name == "__builtin_unreachable" || name == "__builtin_trap") {
    code_.trap(ProblemKind::Unreachable, name.str() + " is reached");
    return {};
  }
  if (name == "__builtin_assume" && !expression->getArg(0)->HasSideEffects(context_)) {
    const Label holds = code_.label();
    branch(expression->getArg(0), true, holds);
    code_.trap(ProblemKind::Unreachable, "what __builtin_assume is told is false");
    code_.bind(holds);
    return {};
  }
  if (name == "__builtin_expect") return operands({expression->getArg(0), expression->getArg(1)})[0];
  // INFINITY and NAN are such calls. The answers of the other two depend on the optimiser.
  if (name != "__builtin_constant_p" && !name.ends_with("object_size") && expression->isEvaluatable(context_))
    return constant(expression);
  Overload overload = overload_of(expression, true);
  overload.name = name.rtrim("l0123456789");
  const LaneFunction function = expression->getNumArgs() == 1 ? find_integer_builtin(overload) : nullptr;
  if (!function) throw Unmodelled{"the built-in " + name.str()};
  return code_.lanes(function, 1, operands({expression->getArg(0)}));
}

Value Lowering::builtin(const clang::CallExpr* expression, bool used) {
  const llvm::StringRef name = expression->getDirectCallee()->getName();
  if (name.starts_with("__builtin_")) return clang_builtin(expression);
  const Overload overload = overload_of(expression, used);
  if (name == "printf") return print(expression, overload);

  const auto arguments = operands({expression->getArgs(), expression->getNumArgs()});
  const size_t results = overload.result ? overload.result->lanes : 0;
  if (name == "prefetch") return {};
  if (name.starts_with("atomic_")) check_orders(expression);
  // These alone may drop an operand without looking at it.
  if (name == "select" || name.starts_with("shuffle")) {
    for (const Value& argument : arguments) code_.require(argument);
  }
  if (const auto query = find_query(name)) {
    return {code_.compute({.op = Op::Query,
                           .a = arguments.empty() ? zero_register : arguments[0][0],
                           .c = static_cast<uint32_t>(*query)})};
  }
  if (name.starts_with("vload") || name.starts_with("vstore")) return vector_access(overload, arguments);
  if (name.starts_with("convert_"))
    return converted(arguments[0], {overload.parameters[0].scalar, overload.result->scalar, rounding_in(name),
                                    name.contains("_sat")});
  if (llvm::any_of(overload.parameters, [](ElementType type) { return is_floating(type.scalar); }))
    require_strict_floats();
  if (auto gathering = find_collective_builtin(overload)) {
    gathering->loops = open_loops();
    return code_.gather(std::move(*gathering), arguments, results);
  }
  if (RoutineBody body = find_routine(overload)) return code_.routine(std::move(body), arguments, results);
  if (auto result = lane_builtin(expression, overload, arguments)) return *result;
  throw Unmodelled{"the built-in " + overload.name};
}

std::optional<Value> Lowering::lane_builtin(const clang::CallExpr* expression, Overload overload,
                                            std::vector<Value> arguments) {
  if (!overload.result || arguments.empty()) return std::nullopt;
  const QualType last = expression->getArg(arguments.size() - 1)->getType();
  const Reg pointer = arguments.back()[0];
  if (last->isPointerType()) {
    arguments.pop_back();
    overload.parameters.pop_back();
  }
  LaneFunction main = arguments.empty() || arguments.size() > 3 ? nullptr : find_lane_builtin(overload);
  if (!main) return std::nullopt;
  const size_t lanes = overload.result->lanes;
  if (last->isPointerType()) {
    overload.name += "*";
    overload.result = overload.pointee;
    write(pointed_to(pointer, last->getPointeeType()),
          code_.lanes(find_lane_builtin(overload), lanes, arguments));
  }
  return code_.lanes(std::move(main), lanes, arguments);
}

Value Lowering::print(const clang::CallExpr* expression, const Overload& overload) {
  std::vector<std::optional<std::string>> literals;
  for (const Expr* argument : expression->arguments()) {
    const Expr* bare = argument->IgnoreParenCasts();
    const auto* reference = dyn_cast<clang::DeclRefExpr>(bare);
    const auto* named = reference != nullptr ? dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
    if (named != nullptr && named->getType()->isArrayType() && named->getType().isConstant(context_) &&
        named->getInit() != nullptr)
      bare = named->getInit();
    const auto* literal = dyn_cast<clang::StringLiteral>(bare);
    literals.push_back(literal == nullptr ? std::nullopt : std::optional(literal->getBytes().str()));
  }
  return code_.routine(printing(overload, literals),
                       operands(llvm::ArrayRef(expression->getArgs(), expression->getNumArgs()).drop_front()),
                       1);
}

Value Lowering::vector_access(const Overload& overload, const std::vector<Value>& arguments) {
  // OpenCL C, "Vector Data Load and Store Functions".
  const bool loads = overload.result.has_value();
  const ElementType held = loads ? *overload.result : overload.parameters[0];
  const Scalar stored = overload.pointee.scalar;
  const bool aligned = overload.name.find("a_half") != std::string::npos;
  const uint32_t stride = (aligned ? held.stride() : held.lanes) * size_of(stored);
  const Place memory{
      .pointer = displaced(arguments.back()[0], arguments[arguments.size() - 2][0], stride, true),
      .alignment = aligned ? stride : size_of(stored)};
  // These never flush a denormal half.
  FloatRules rules = options_.float_rules;
  rules.flush_half = false;
  const auto convert = [&](const Value& lanes, Scalar from, Scalar to) {
    return from == to ? lanes
                      : code_.lanes(conversion({from, to, rounding_in(overload.name)}, rules), lanes.size(),
                                    {{lanes}});
  };
  Value lanes = loads ? Value() : convert(arguments[0], held.scalar, stored);
  for (uint32_t lane = 0; lane < held.lanes; ++lane) {
    loads ? lanes.push_back(load(memory, stored, lane * size_of(stored)))
          : store(memory, stored, lane * size_of(stored), lanes[lane]);
  }
  return loads ? convert(lanes, stored, held.scalar) : Value();
}

}  // namespace clobber::lower
