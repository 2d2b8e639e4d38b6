// A driver can write anything to its worker's channel. Any bytes are an event or are Malformed.

#include "corpus/wire.hpp"
#include "runner/protocol.hpp"
#include "tests/fuzz/harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace clobber;
  protocol::Event event;
  try {
    event = wire::decode<protocol::Event>({data, size});
  } catch (const wire::Malformed&) {
    return 0;
  }
  const Bytes encoded = wire::encode(event);
  testing::require(encoded.size() == size && wire::encode(wire::decode<protocol::Event>(encoded)) == encoded,
                   "an event survives the channel");
  return 0;
}
