#include <algorithm>

#include "corpus/text.hpp"
#include "generator/damage/damage.hpp"

namespace clobber::gen {
namespace {

/// `<name>` stands for one of the alternatives of that symbol, which are split at `|`. The first few of each
/// are plain, so that expansion ends. `@` is a name that is new in each construct.
struct Symbol {
  std::string_view name;
  unsigned plain;
  std::string_view alternatives;
};

constexpr auto grammar = std::to_array<Symbol>({
    {"scalar", 9, "int|uint|char|ushort|long|float|bool|size_t|uchar|double|half"},
    {"vector", 9, "int2|uint4|char3|float3|float4|long8|uchar16|short3|ulong2|double2|half4"},
    {"opaque", 9,
     "event_t|sampler_t|image2d_t|read_only image3d_t|write_only "
     "image1d_buffer_t|image2d_array_t|queue_t|clk_event_t|ndrange_t|reserve_id_t|atomic_int|atomic_flag|"
     "read_only pipe int"},
    {"space", 4,
     "global|local|constant|private|generic|const|volatile|__attribute__((address_space(<count>)))"},
    {"count", 9, "1|2|3|4|8|16|0|5|7|33|64|128|4096"},
    {"type", 2,
     "<scalar>|<vector>|<scalar>|<vector>|<space> <type> *|<opaque>|__typeof__(<value>)|struct { <member> "
     "<member> }|union { <member> }|_Complex float|__int128|_BitInt(<count>)|_Atomic(<scalar>)|enum { e@ = "
     "<count> }"},
    {"member", 1,
     "<scalar> m<count>;|<type> a;|<type> b[<count>];|<scalar> c <attribute>;|struct { <member> };|union { "
     "<member> };|struct {} d;|<type> e[];|int f : <count>;"},
    {"attribute", 1, "|__attribute__((<property>))|__attribute__((<property>))"},
    {"property", 6,
     "packed|aligned|noinline|always_inline|unused|used|aligned(<count>)|overloadable|const|pure|weak|"
     "noreturn|optnone|convergent|noduplicate|nosvm|endian(host)|ext_vector_type(<count>)|vector_size(<count>"
     ")|mode(QI)|vec_type_hint(<type>)|reqd_work_group_size(<count>, <count>, "
     "<count>)|intel_reqd_sub_group_size(<count>)|annotate(\"a\")|section(\"s\")|alias(\"k\")|flatten|may_"
     "alias|transparent_union"},
    {"value", 8,
     "<count>|get_global_id(0)|1.5f|-1|INT_MIN|(<vector>)(-1)|(int)get_local_id(0)|(<vector>)(<count>)|(<"
     "value>)|(<type>)<value>|<"
     "value> <operator> <value>|<prefix>(<value>)|(<value> ? <value> : <value>)|(<value> ?: "
     "<value>)|(<value>, <value>)|(<vector>)(<value>, "
     "<value>)|((<vector>)(<value>)).<lanes>|((<vector>)(<value>))[<value>]|(<type>)<initial>|sizeof(<type>)|"
     "vec_step(<type>)|__alignof__(<type>)|\"text\"[<value>]|({ <statement> <value>; "
     "})|<block>(<value>)|as_<vector>(<value>)|convert_<vector>(<value>)|<function>(<value>)|<function>(<"
     "value>, <value>)|__builtin_astype(<value>, <type>)|__builtin_shufflevector((<vector>)(<value>), "
     "(<vector>)(1), 1, -1)|__builtin_convertvector((<vector>)(<value>), "
     "<vector>)|__builtin_choose_expr(<count>, <value>, <value>)|_Generic(<value>, int: <value>, default: "
     "<value>)|*(<space> <type> *)<value>"},
    {"operator", 9, "+|-|*|/|%|&|^|==|&&|!=|>>"},
    {"prefix", 4, "-|~|!|+|*|&|++|__real__|__extension__"},
    {"lanes", 6, "x|xy|hi|lo|even|s010|odd.x|hi.hi|xxxx|rgb|sF"},
    {"function", 9,
     "abs|clz|min|any|length|get_local_size|popcount|isnan|rotate|shuffle|prefetch|printf|to_global|to_local|"
     "get_fence|atomic_inc|work_group_reduce_add|sub_group_broadcast|vload3|ndrange_1D|get_kernel_work_group_"
     "size|__builtin_expect|__builtin_popcount|__builtin_bswap32|__builtin_alloca|__builtin_assume|__builtin_"
     "constant_p|__builtin_isnan|__builtin_elementwise_abs"},
    {"block", 1,
     "^(int a) { return a; }|(<block>)|^<scalar>(<type> a) { <statement> return <value>; }|^(local void *a) "
     "{ <statement> }|^{ return <value>; }"},
    {"initial", 2,
     "{0}|{<count>}|{}|{<value>}|{<value>, <value>}|{<initial>}|{[<count>] = <value>}|{.a = <initial>}|{[0 "
     "... 1] = <value>}"},
    {"statement", 2,
     "(void)(<value>);|keep = (int)(<value>);|keep = (int)(<value>);|{ <type> v@ <attribute> = <value>; "
     "<use> }|{ <space> <type> v@[<count>] = <initial>; <use> }|{ <type> v@ = <initial>; <use> }|{ <vector> "
     "v@ = 0; v@.<lanes> <operator>= <value>; <use> }|{ typedef <type> t@ <attribute>; t@ v@ = <initial>; "
     "<use> }|{ int (^v@)(int) = <block>; keep = v@(<value>) + (v@)(1); }|switch (<value>) { case <count> "
     "... 5000: <statement> default: <statement> }|switch (keep) { do { case 1: <statement> case 2: "
     "<statement> } while (keep); }|if (<value>) <statement> else "
     "<statement>|__attribute__((opencl_unroll_hint(<count>))) while (keep) <statement>|{ goto l@; "
     "<statement> l@: <statement> }|{ void *v@ = &&l@; l@: if (keep) goto *v@; "
     "}|barrier(<value>);|for (;;) <statement>|printf(\"%v4hld %s %f\", <value>, <value>);|if (keep) "
     "__builtin_unreachable();|if "
     "(keep) __builtin_trap();|__asm__(\"\");|enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), "
     "<block>);|{ <type> v@, w@; __builtin_memcpy(&v@, &w@, <count>); <use> }"},
    {"use", 2,
     "keep = sizeof(v@);|keep = *(char *)&v@;|keep = (int)v@;|keep = (int)(size_t)&v@;|v@ = "
     "v@;|(void)<function>(v@);"},
    {"definition", 1,
     "typedef <type> t@ <attribute>;|<space> <type> g@ <attribute> = <initial>;|constant <type> g@[] = "
     "<initial>;|constant <scalar> g@ = 1; constant <type> h@ = (<type>)&g@;|<attribute> <type> f@(<type> a) "
     "{ volatile int keep = 0; <statement> return <value>; }|<attribute> kernel void k@(<type> a, <space> "
     "<type> *b) { volatile int keep = 0; <statement> }|<type> f@(); kernel void k@(global int *a) { *a = "
     "(int)f@(<value>); }|inline int f@(int a) { return a ? f@(a - 1) + <value> : 0; } kernel void k@(global "
     "int *a) { *a = f@(*a); }|kernel void k@(global int *a) { local <type> v@[<count>]; volatile int keep = "
     "0; <use> *a = keep; } kernel void j@(global int *a) { k@(a); }|int (^const g@)(int) = "
     "<block>;|_Static_assert(<value>, \"a\");"},
});

std::string expand(Random& random, std::string_view name, unsigned depth, unsigned serial);

std::string expand_text(Random& random, std::string_view text, unsigned depth, unsigned serial) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '<') {
      const size_t end = text.find('>', at);
      result += expand(random, text.substr(at + 1, end - at - 1), depth, serial);
      at = end;
    } else {
      result += text[at] == '@' ? fill("_$", {serial}) : std::string(1, text[at]);
    }
  }
  return result;
}

std::string expand(Random& random, std::string_view name, unsigned depth, unsigned serial) {
  const Symbol& symbol = *std::ranges::find(grammar, name, &Symbol::name);
  std::vector<std::string_view> alternatives = split_words(symbol.alternatives, "|");
  if (symbol.alternatives.starts_with('|')) alternatives.insert(alternatives.begin(), "");
  // One error hides everything after the parser, so deeper parts are ever more often plain.
  const bool plain = random.chance(depth * 30);
  const std::string_view chosen = alternatives[random.below(plain ? symbol.plain : alternatives.size())];
  return expand_text(random, chosen, depth + 1, serial);
}

}  // namespace

void add_odd_constructs(Builder& b, std::string& source) {
  for (unsigned serial = b.random.pick({1U, 1U, 2U}); serial > 0; --serial) {
    if (b.random.chance(35)) {
      source.insert(0, expand(b.random, "definition", 0, serial) + "\n");
      continue;
    }
    // Before some line of a function's body.
    size_t at = source.find(";\n  ", b.random.below(source.size()));
    if (at == std::string::npos) at = source.rfind(";\n");
    source.insert(at + 2,
                  fill("  { volatile int keep = 0; $ }\n", {expand(b.random, "statement", 0, serial)}));
  }
}

}  // namespace clobber::gen
