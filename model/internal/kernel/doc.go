// Package kernel holds the few float32 operations that every model is built from.
//
// A batch is image-major: n images of I×J are one contiguous (n·I)×J matrix, which is also
// n×(I·J). No operation allocates or keeps its arguments, and each gives the same result on
// every call with the same kernel. Shapes that do not fit are a programming error, and panic.
//
// In a product a may have any strides that are not negative, b and c have ColStep 1, and c
// overlaps neither. Vectors have equal lengths, and dst may be one of the inputs. Denormal
// numbers may count as zero.
//
// Each operation has a portable form here, and a vector form, named simd…, that gen describes.
//
// A kernel is one implementation of them all: avx512, avx2, neon or go. At start-up the first
// is taken that the processor has and that agrees with go on a small problem. KRONOSCOPE_KERNEL
// forces one without that check; a name that is unknown, or cannot run here, is an error.
// Kernels draw the same random numbers, but round differently.
//
// # How the operations work
//
// A product holds a tile of the result in registers, up to four vectors wide, and multiplies one
// number of the left matrix into a row of the right at a time. So the left may be a transposed
// view, and nothing is packed first. Models apply U before V, so that most products are as wide as
// the image. A width that is no whole number of vectors ends in a masked vector on AVX-512, and
// elsewhere in one that overlaps its neighbour. Constants stay in the registers left over.
//
// A sparse product marks the non-zeros of each 64 pixels in one word, and visits only those.
// A block that is more than 45% non-zero goes to the dense product.
//
// Gibbs chains multiply binary states by weights that are rounded to 16 bits, two to a word, and
// add only the rows of the states that have flipped since the last step: see [Rounded] and [Flips].
// Grey images, and the gradient's outer products, use such weights too: see [Shades].
// A factor of a matrix model is small enough to hold the sums of every four rows, which binary states
// then look up: see [Subsets].
//
// The search for nearest neighbours bounds distances in bytes, and then in whole numbers of 16 bits: see [Sieve].
//
// A sum of softplus terms takes one logarithm, of a product whose exponent is kept apart.
// A classifier uses
//
//	softplus(A + P) = softplus(A) + ln(sigmoid(−A) + sigmoid(A)·exp(P))
//
// with exp(P) worked out once a step, so that a class costs no exponential or division. Past
// |P| = 20 it uses the plain formula. Classes too improbable to register get no gradient.
//
// Noise is a keyed hash of a counter (Chris Wellons's triple32). The key comes from the seed, the
// step and the part of the batch. Gaussians use Box and Muller's method, and never exceed 5.4
// standard deviations.
//
// # What limits the speed
//
// In a profile of model/train's Step benchmark, on two Ice Lake cores, products take 60% of
// MVGRBM's time and noise 12%; they take 40% of ClassMVRBM's, and softplus 25%. Alone, the products
// reach 70 to 120 GFLOP/s of a core's 190 (the MatrixCoupling and Peak benchmarks here). Why:
//
//   - A core does two vector multiply-adds in a cycle, but only about one load, and a narrow product
//     loads a number for every one or two multiply-adds. Rows of 28 floats also lie across cache
//     lines, and copying them to lines of their own costs as much as it saves.
//   - Rows of 28 and 15 floats fill only 28 of 32 and 15 of 16 lanes.
//   - Folding products into UᵀU and VᵀV saves next to nothing, since the noise must still pass through
//     U and V. Drawing only the noise that they let through would save nearly half the products, but
//     the chain would then have no image for the Explain tab to show.
//   - ClassMVRBM's threads exchange 40 KB of gradients and weights at every step, so two are about
//     1.7 times as fast as one, and no faster where a cache line takes 150 ns to pass between cores.
//
// # Changing a kernel
//
// Do not edit the simd* files. The gen folder describes each routine once, in the small instruction
// set of isa.go, which x86.go and neon.go translate. A routine that uses what only AVX-512 has
// (wideISA) keeps a way for the others. A new operation is a row in one of gen's tables of routines,
// a Go function that checks its shapes and holds the portable form, a line in selfcheck.go, and a test.
//
//	go generate ./model/internal/kernel
//
// # Tests
//
// Under each kernel that the machine has, every operation is compared with float64 arithmetic on
// random shapes and strides, with infinities, NaN and denormals among the values. Operands touch
// a guard page at one end and have sentinels at the other, so an access outside a slice fails.
// Noise is tested for its moments, tails and independence. Other processors can be emulated:
//
//	GOARCH=arm64 go test -exec qemu-aarch64 ./model/internal/kernel    # needs qemu-user
//	model/internal/kernel/testdata/bochs/run VMLINUZ                   # AVX-512; see its header
package kernel
