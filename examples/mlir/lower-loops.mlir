// RUN: mlir-opt %s --convert-linalg-to-loops --split-input-file | FileCheck %s

// A transposition becomes two loops, and swaps their indices between load and store.
#swap = affine_map<(i, j) -> (j, i)>
#same = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: func @transpose
//  CHECK-SAME:   %[[IN:[a-z0-9]+]]: memref<8x4xf32>, %[[OUT:[a-z0-9]+]]:
//       CHECK:   scf.for %[[IV0:[a-z0-9]+]] =
//  CHECK-NEXT:     scf.for %[[IV1:[a-z0-9]+]] =
//  CHECK-NEXT:       %[[X:.+]] = memref.load %[[IN]][%[[IV1]], %[[IV0]]]
//  CHECK-NEXT:       memref.store %[[X]], %[[OUT]][%[[IV0]], %[[IV1]]]
func.func @transpose(%in: memref<8x4xf32>, %out: memref<4x8xf32>) {
  linalg.generic {indexing_maps = [#swap, #same], iterator_types = ["parallel", "parallel"]}
      ins(%in : memref<8x4xf32>) outs(%out : memref<4x8xf32>) {
  ^bb0(%x: f32, %unused: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

// A reduction over rows adds each element into the sum of its row.
// CHECK-LABEL: func @row_sums
//  CHECK-SAME:   %[[IN:[a-z0-9]+]]: memref<4x8xf32>, %[[SUMS:[a-z0-9]+]]:
//       CHECK:   scf.for %[[IV0:[a-z0-9]+]] =
//  CHECK-NEXT:     scf.for %[[IV1:[a-z0-9]+]] =
//   CHECK-DAG:       %[[X:.+]] = memref.load %[[IN]][%[[IV0]], %[[IV1]]]
//   CHECK-DAG:       %[[SUM:.+]] = memref.load %[[SUMS]][%[[IV0]]]
//       CHECK:       arith.addf %[[X]], %[[SUM]]
func.func @row_sums(%in: memref<4x8xf32>, %sums: memref<4xf32>) {
  linalg.generic {
      indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%in : memref<4x8xf32>) outs(%sums : memref<4xf32>) {
  ^bb0(%x: f32, %sum: f32):
    %next = arith.addf %x, %sum : f32
    linalg.yield %next : f32
  }
  return
}
