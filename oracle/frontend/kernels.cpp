#include "oracle/frontend/kernels.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

#include <bit>

#include "oracle/frontend/clang_versions.hpp"

namespace clobber {
namespace {

Parameter describe(const clang::ASTContext& context, const clang::ParmVarDecl& declaration) {
  clang::QualType type = declaration.getType();
  Parameter parameter{
      .name = declaration.getNameAsString(),
      .declared_type = context.removeAddrSpaceQualType(type).getAsString(context.getPrintingPolicy())};
  if (type->isImageType() || type->isSamplerT()) {
    parameter.kind = type->isSamplerT() ? ArgumentKind::Sampler : ArgumentKind::Image;
    return parameter;
  }
  if (type->isPointerType()) {
    type = type->getPointeeType();
    parameter.kind =
        type.getAddressSpace() == clang::LangAS::opencl_local ? ArgumentKind::Local : ArgumentKind::Buffer;
  } else if (type->isRecordType()) {
    parameter.kind = ArgumentKind::Struct;
  }
  parameter.size =
      type->isIncompleteType() ? 1 : std::max<int64_t>(1, context.getTypeSizeInChars(type).getQuantity());
  parameter.type =
      element_type(context, context.getBaseElementType(type)).value_or(ElementType{Scalar::UChar});
  parameter.aggregate = type->isRecordType();
  return parameter;
}

}  // namespace

bool is_kernel(const clang::FunctionDecl& function) {
  return function.hasAttr<clang_versions::KernelAttribute>();
}

std::optional<ElementType> element_type(const clang::ASTContext& context, clang::QualType type) {
  if (const auto* atomic = type->getAs<clang::AtomicType>()) type = atomic->getValueType();
  unsigned lanes = 1;
  if (const auto* vector = type->getAs<clang::VectorType>()) {
    lanes = vector->getNumElements();
    type = vector->getElementType();
    if (lanes == 1 || (lanes != 3 && !std::has_single_bit(lanes)) || type->isBooleanType())
      return std::nullopt;
  }
  if (type->isIncompleteType() || type->isBitIntType() || type->isBFloat16Type() || lanes > 16)
    return std::nullopt;
  const bool floating = type->isRealFloatingType();
  if (!floating && !type->isIntegralOrEnumerationType()) return std::nullopt;
  const int rank = std::countr_zero(context.getTypeSize(type) / 8);
  if (rank > 3) return std::nullopt;
  const int index = floating ? static_cast<int>(Scalar::Half) + rank - 1
                             : 2 * rank + (type->isSignedIntegerOrEnumerationType() ? 0 : 1);
  return ElementType{static_cast<Scalar>(index), static_cast<uint8_t>(lanes)};
}

std::vector<KernelSignature> kernel_signatures(const ParsedProgram& program) {
  const clang::ASTContext& context = *program.context();
  std::vector<KernelSignature> kernels;
  for (const auto* declaration : context.getTranslationUnitDecl()->decls()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function == nullptr || !is_kernel(*function) || !function->doesThisDeclarationHaveABody()) continue;
    KernelSignature& kernel = kernels.emplace_back();
    kernel.name = function->getNameAsString();
    for (const auto* parameter : function->parameters())
      kernel.parameters.push_back(describe(context, *parameter));
    if (const auto* size = function->getAttr<clang::ReqdWorkGroupSizeAttr>()) {
      using clang_versions::dimension;
      kernel.required_group_size =
          Size3{dimension(size->getXDim(), context), dimension(size->getYDim(), context),
                dimension(size->getZDim(), context)};
    }
  }
  return kernels;
}

}  // namespace clobber
