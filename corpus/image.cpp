#include "corpus/image.hpp"

namespace clobber {

unsigned ImageShape::pixel_size() const {
  if (type == ChannelType::UnormShort565 || type == ChannelType::UnormShort555) return 2;
  if (type == ChannelType::UnormInt101010) return 4;
  constexpr std::array channels = {1, 1, 2, 2, 3, 4, 4, 4, 1, 1, 2, 3, 4};
  constexpr std::array channel_size = {1, 2, 1, 2, 0, 0, 0, 1, 2, 4, 1, 2, 4, 2, 4};
  return channels.at(static_cast<size_t>(order)) * channel_size.at(static_cast<size_t>(type));
}

}  // namespace clobber
