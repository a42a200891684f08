// RUN: mlir-opt %s --canonicalize --split-input-file | FileCheck %s

// Padding by nothing folds away.
// CHECK-LABEL: func @pad_by_nothing
//  CHECK-SAME:   %[[TILE:[a-z0-9]+]]: tensor<4x4xf32>
//   CHECK-NOT:   tensor.pad
//       CHECK:   return %[[TILE]]
func.func @pad_by_nothing(%tile: tensor<4x4xf32>, %fill: f32) -> tensor<4x4xf32> {
  %padded = tensor.pad %tile low[0, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<4x4xf32> to tensor<4x4xf32>
  return %padded : tensor<4x4xf32>
}

// -----

// A slice that takes everything folds away, and the slice after it stays.
// CHECK-LABEL: func @slice_of_slice
//       CHECK:   %[[PART:.+]] = vector.extract_strided_slice
//  CHECK-SAME:     offsets = [2, 2], sizes = [2, 2], strides = [1, 1]
//  CHECK-NEXT:   return %[[PART]]
func.func @slice_of_slice(%v: vector<4x4xf32>) -> vector<2x2xf32> {
  %all = vector.extract_strided_slice %v {offsets = [0, 0], sizes = [4, 4], strides = [1, 1]}
      : vector<4x4xf32> to vector<4x4xf32>
  %part = vector.extract_strided_slice %all {offsets = [2, 2], sizes = [2, 2], strides = [1, 1]}
      : vector<4x4xf32> to vector<2x2xf32>
  return %part : vector<2x2xf32>
}
