kernel void hash(global uint *out, uint rounds) {
  uint h = get_global_id(0);
  for (uint i = 0; i < rounds; i++) {
    h = (h ^ i) * 0x9e3779b1u;
    h = h << 13 | h >> 19;
  }
  out[get_global_id(0)] = h;
}

kernel void multiply(global float *c, global const float *a, global const float *b, int n) {
  local float left[8][8], right[8][8];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int tile = 0; tile < n; tile += 8) {
    left[y][x] = a[row * n + tile + x];
    right[y][x] = b[(tile + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 8; k++) sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

kernel void gravity(global float4 *force, global const float4 *body, int n) {
  float4 self = body[get_global_id(0)], total = 0;
  for (int i = 0; i < n; i++) {
    float4 d = body[i] - self;
    float inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
    total += d * (body[i].w * inverse * inverse * inverse);
  }
  force[get_global_id(0)] = total;
}

kernel void sum(global uint *total, global const uint *in, local uint *part) {
  size_t l = get_local_id(0);
  part[l] = in[get_global_id(0)];
  for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < step) part[l] += part[l + step];
  }
  if (l == 0) atomic_add(total, part[0]);
}

kernel void add(global int *out, global const int *a, global const int *b) {
  out[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}
