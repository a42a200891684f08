// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-fusion))' | FileCheck %s

// Fusion moves the loop that fills the buffer into the loop that reads it.
// CHECK-LABEL: func @fill_then_copy
//       CHECK:   affine.for %[[I:[a-z0-9]+]] = 0 to 16
//   CHECK-NOT:   affine.for
//       CHECK:     affine.store %{{.+}}, %{{.+}}[%[[I]]] : memref<16xf32>
func.func @fill_then_copy(%value: f32, %out: memref<16xf32>) {
  %buffer = memref.alloc() : memref<16xf32>
  affine.for %i = 0 to 16 {
    affine.store %value, %buffer[%i] : memref<16xf32>
  }
  affine.for %i = 0 to 16 {
    %x = affine.load %buffer[%i] : memref<16xf32>
    affine.store %x, %out[%i] : memref<16xf32>
  }
  return
}
