#include "runner/worker/arguments.hpp"

#include <algorithm>

#include "runner/worker/execution.hpp"

namespace clobber::worker {
namespace {

/// Memory with no stated contents is the same on every run and every target, and is not zero.
constexpr uint8_t unset_byte = 0xCD;
constexpr size_t least_guard_size = 1024;

/// The pattern varies so that a copy from one part of a guard to another shows.
uint8_t guard_byte(size_t position) { return static_cast<uint8_t>(0x81 + position * 37 % 113); }

}  // namespace

BoundArgument::BoundArgument(const Device& device, cl_kernel kernel, cl_uint index, const Argument& argument)
    : device_(&device), argument_(&argument) {
  const auto set = [&](size_t size, const void* value) {
    check(clSetKernelArg(kernel, index, size, value), "clSetKernelArg");
  };
  const auto set_object = [&](const void* object) { set(sizeof object, static_cast<const void*>(&object)); };
  switch (argument.kind) {
    case ArgumentKind::Value:
    case ArgumentKind::Struct: set(argument.size(), contents().data()); break;
    // As piglit does it. For a `local` pointer this asks for 8 bytes.
    case ArgumentKind::Null: set(sizeof(void*), nullptr); break;
    case ArgumentKind::Local: set(argument.size(), nullptr); break;
    case ArgumentKind::Buffer:
      make_buffer();
      set_object(memory_.get());
      break;
    case ArgumentKind::Image:
      make_image();
      set_object(memory_.get());
      break;
    case ArgumentKind::Sampler:
      make_sampler();
      set_object(sampler_.get());
      break;
  }
}

ArgumentOutput BoundArgument::read_back() const {
  if (argument_->kind == ArgumentKind::Buffer) return read_buffer();
  if (argument_->kind == ArgumentKind::Image) return read_image();
  return {};
}

Bytes BoundArgument::contents() const {
  Bytes bytes = argument_->input;
  bytes.resize(argument_->size(), unset_byte);
  return bytes;
}

void BoundArgument::make_buffer() {
  const size_t alignment = query<cl_uint>(clGetDeviceInfo, device_->id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  guard_size_ = std::max(alignment, least_guard_size);
  const cl_buffer_region region{guard_size_, argument_->size()};
  Bytes bytes(region.size + 2 * guard_size_);
  for (size_t i = 0; i < guard_size_; ++i) bytes[i] = bytes[guard_size_ + region.size + i] = guard_byte(i);
  std::ranges::copy(contents(), bytes.data() + guard_size_);
  guarded_ = create<Memory>("clCreateBuffer", clCreateBuffer, device_->context.get(),
                            CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
  memory_ = create<Memory>("clCreateSubBuffer", clCreateSubBuffer, guarded_.get(), CL_MEM_READ_WRITE,
                           CL_BUFFER_CREATE_TYPE_REGION, &region);
}

ArgumentOutput BoundArgument::read_buffer() const {
  const size_t size = argument_->size();
  Bytes bytes(size + 2 * guard_size_);
  check_execution(*device_,
                  clEnqueueReadBuffer(device_->queue.get(), guarded_.get(), CL_TRUE, 0, bytes.size(),
                                      bytes.data(), 0, nullptr, nullptr),
                  "clEnqueueReadBuffer");
  ArgumentOutput output{Bytes(bytes.data() + guard_size_, bytes.data() + guard_size_ + size)};
  for (const size_t start : {size_t{0}, guard_size_ + size}) {
    for (size_t i = 0; i < guard_size_ && !output.guard_damage; ++i) {
      if (bytes[start + i] != guard_byte(i))
        output.guard_damage = static_cast<int64_t>(start + i - guard_size_);
    }
  }
  return output;
}

void BoundArgument::make_image() {
  const ImageShape& shape = argument_->image;
  if (argument_->size() != uint64_t{shape.width} * shape.height * shape.pixel_size()) {
    throw Failure{{Ending::Refused, CL_INVALID_VALUE, "an image's data does not fit its size and format"}};
  }
  const cl_image_format format{CL_R + static_cast<cl_uint>(shape.order),
                               CL_SNORM_INT8 + static_cast<cl_uint>(shape.type)};
  const cl_image_desc description{
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = shape.width, .image_height = shape.height};
  Bytes bytes = contents();
  memory_ = create<Memory>("clCreateImage", clCreateImage, device_->context.get(),
                           CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format, &description, bytes.data());
}

ArgumentOutput BoundArgument::read_image() const {
  const std::array<size_t, 3> origin{};
  const std::array<size_t, 3> region{argument_->image.width, argument_->image.height, 1};
  ArgumentOutput output{Bytes(argument_->size())};
  check_execution(*device_,
                  clEnqueueReadImage(device_->queue.get(), memory_.get(), CL_TRUE, origin.data(),
                                     region.data(), 0, 0, output.bytes.data(), 0, nullptr, nullptr),
                  "clEnqueueReadImage");
  return output;
}

void BoundArgument::make_sampler() {
  const Sampler& sampler = argument_->sampler;
  sampler_ = create<SamplerHandle>("clCreateSampler", clCreateSampler, device_->context.get(),
                                   static_cast<cl_bool>(sampler.normalized),
                                   CL_ADDRESS_NONE + static_cast<cl_uint>(sampler.addressing),
                                   CL_FILTER_NEAREST + static_cast<cl_uint>(sampler.filter));
}

}  // namespace clobber::worker
