// A stand-in for <metal_stdlib>, with declarations only. Metal's language is C++14, so with this clang finds the errors
// of types and names that Apple's compiler would. It knows nothing of address spaces or attributes.
//
// Where Apple's library might take more, this takes less: a packed vector only converts to and from its plain one.
#pragma once

#define device
#define thread
#define threadgroup
#define constant const
#define kernel
#define vertex
#define fragment
#define half half_float
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

typedef unsigned uint32_t;
typedef unsigned uint;

namespace metal {

using ::uint;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned long ulong;

#define SWIZZLE(N, NAME) vec<T, N> get_##NAME() const; __declspec(property(get = get_##NAME)) vec<T, N> NAME;
#define FOURTH(S) SWIZZLE(4, S##x) SWIZZLE(4, S##y) SWIZZLE(4, S##z) SWIZZLE(4, S##w)
#define THREE(S) SWIZZLE(3, S) FOURTH(S)
#define TWO(S) SWIZZLE(2, S) THREE(S##x) THREE(S##y) THREE(S##z) THREE(S##w)
#define ONE(S) TWO(S##x) TWO(S##y) TWO(S##z) TWO(S##w)

template <class T, int N> struct vec {
    T x, y, z, w;
    vec() = default;
    constexpr vec(T) : x(), y(), z(), w() {}
    template <class A, class B, class... C> constexpr vec(A, B, C...) : x(), y(), z(), w() {}
    template <class U> explicit vec(vec<U, N>);
    T& operator[](uint);
    const T& operator[](uint) const;
    ONE(x) ONE(y) ONE(z) ONE(w)
};

template <class T> struct packed {
    T parts[3];
    packed() = default;
    packed(vec<T, 3>);
    operator vec<T, 3>() const;
    T& operator[](uint);
    const T& operator[](uint) const;
};

#define VECTORS(T) typedef vec<T, 2> T##2; typedef vec<T, 3> T##3; typedef vec<T, 4> T##4; typedef packed<T> packed_##T##3;
VECTORS(float) VECTORS(int) VECTORS(uint) VECTORS(bool)

template <int C, int R> struct matrix {
    matrix() = default;
    template <class... A> matrix(vec<float, R>, A...);
    vec<float, R>& operator[](uint);
    const vec<float, R>& operator[](uint) const;
};
#define MATRIX(C, R) typedef matrix<C, R> float##C##x##R; \
    float##R operator*(matrix<C, R>, float##C); float##C operator*(float##R, matrix<C, R>); \
    matrix<C, R> operator*(matrix<C, R>, float); matrix<C, R> operator*(float, matrix<C, R>); \
    matrix<C, R> operator+(matrix<C, R>, matrix<C, R>); matrix<R, C> transpose(matrix<C, R>);
#define MATRICES(C) MATRIX(C, 2) MATRIX(C, 3) MATRIX(C, 4) float determinant(matrix<C, C>);
MATRICES(2) MATRICES(3) MATRICES(4)
template <int C, int K, int R> matrix<C, R> operator*(matrix<K, R>, matrix<C, K>);

// V is a vector of T, or T itself. B has a bool for each of its parts.
#define BINARY(R, V, T, OP) R operator OP(V, V); R operator OP(V, T); R operator OP(T, V);
#define ARITHMETIC(V, T, OP) BINARY(V, V, T, OP) V& operator OP##=(V&, V);
#define COMPARISONS(V, T, B) BINARY(B, V, T, ==) BINARY(B, V, T, !=) \
    BINARY(B, V, T, <) BINARY(B, V, T, <=) BINARY(B, V, T, >) BINARY(B, V, T, >=)
#define NUMBER_OPERATORS(V, T, B) COMPARISONS(V, T, B) V operator-(V); \
    ARITHMETIC(V, T, +) ARITHMETIC(V, T, -) ARITHMETIC(V, T, *) ARITHMETIC(V, T, /)
#define WHOLE_OPERATORS(V, T, B) NUMBER_OPERATORS(V, T, B) V operator~(V); ARITHMETIC(V, T, %) \
    ARITHMETIC(V, T, &) ARITHMETIC(V, T, |) ARITHMETIC(V, T, ^) ARITHMETIC(V, T, <<) ARITHMETIC(V, T, >>)
#define OPERATORS(F, I, U, B) NUMBER_OPERATORS(F, float, B) WHOLE_OPERATORS(I, int, B) WHOLE_OPERATORS(U, uint, B) \
    I operator<<(I, U); I operator>>(I, U); COMPARISONS(B, bool, B) B operator!(B); \
    BINARY(B, B, bool, &) BINARY(B, B, bool, |) BINARY(B, B, bool, &&) BINARY(B, B, bool, ||) \
    float dot(F, F); float length(F); float distance(F, F); F normalize(F); F reflect(F, F); \
    F refract(F, F, float); F faceforward(F, F, F);

#define NUMBER_FUNCTIONS(V, B) V abs(V); V min(V, V); V max(V, V); V clamp(V, V, V); V select(V, V, B);
#define WHOLE_FUNCTIONS(V, B) NUMBER_FUNCTIONS(V, B) V clz(V); V ctz(V); V popcount(V); V reverse_bits(V); \
    V extract_bits(V, uint, uint); V insert_bits(V, V, uint, uint);
#define FUNCTIONS(F, I, U, B) NUMBER_FUNCTIONS(F, B) WHOLE_FUNCTIONS(I, B) WHOLE_FUNCTIONS(U, B) \
    B select(B, B, B); bool any(B); bool all(B); \
    F floor(F); F ceil(F); F rint(F); F round(F); F trunc(F); F fract(F); F sqrt(F); F rsqrt(F); F saturate(F); \
    F sin(F); F cos(F); F tan(F); F asin(F); F acos(F); F atan(F); F sinh(F); F cosh(F); F tanh(F); F sign(F); \
    F exp(F); F exp2(F); F log(F); F log2(F); F dfdx(F); F dfdy(F); F fwidth(F); \
    F pow(F, F); F atan2(F, F); F fmod(F, F); F step(F, F); F mix(F, F, F); F smoothstep(F, F, F); F fma(F, F, F);

FUNCTIONS(float, int, uint, bool)
#define OF_LENGTH(N) OPERATORS(float##N, int##N, uint##N, bool##N) FUNCTIONS(float##N, int##N, uint##N, bool##N)
OF_LENGTH(2) OF_LENGTH(3) OF_LENGTH(4)
float3 cross(float3, float3);

#define PACKING(FORM, V) uint pack_float_to_##FORM(V); V unpack_##FORM##_to_float(uint);
PACKING(snorm2x16, float2) PACKING(unorm2x16, float2) PACKING(snorm4x8, float4) PACKING(unorm4x8, float4)

enum memory_order { memory_order_relaxed };
enum class mem_flags { mem_none, mem_device, mem_threadgroup };
void threadgroup_barrier(mem_flags);
void discard_fragment();

#define FETCH(T, NAME) T atomic_##NAME##_explicit(atomic_##T*, T, memory_order);
#define ATOMIC(T) struct atomic_##T { T value; atomic_##T() = default; atomic_##T(const atomic_##T&) = delete; }; \
    T atomic_load_explicit(const atomic_##T*, memory_order); void atomic_store_explicit(atomic_##T*, T, memory_order); \
    FETCH(T, exchange) FETCH(T, fetch_add) FETCH(T, fetch_sub) FETCH(T, fetch_min) FETCH(T, fetch_max) \
    FETCH(T, fetch_or) FETCH(T, fetch_and) FETCH(T, fetch_xor)
ATOMIC(uint) ATOMIC(int)

enum class access { sample, read };
struct sampler {};
struct level { level(float); };
template <class T, access A> struct texture2d {
    template <class... More> vec<T, 4> read(uint2, More...) const;
    template <class... More> vec<T, 4> sample(sampler, float2, More...) const;
    uint get_width(uint = 0) const;
    uint get_height(uint = 0) const;
    uint get_num_mip_levels() const;
};
template <class T, access A> struct depth2d : texture2d<T, A> { T read(uint2, uint = 0) const; };
template <class T, access A> struct depth2d_ms {
    T read(uint2, uint) const;
    uint get_width() const;
    uint get_height() const;
    uint get_num_samples() const;
};
template <class T, access A> struct texture2d_array : texture2d<T, A> { uint get_array_size() const; };

}

// <simd/simd.h> has these outside the namespace.
using metal::float2; using metal::float3; using metal::float4;
using metal::int2; using metal::int3; using metal::int4;
using metal::uint2; using metal::uint3; using metal::uint4;

struct half2 { explicit half2(float2); explicit operator float2() const; };

template <class T, class U> T as_type(U);
