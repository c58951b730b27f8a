#pragma once

// The two calls of the driver's API that cuda/ makes. Each device has one context.
// NOLINTBEGIN: these names are NVIDIA's.
using CUcontext = const struct CUctx_st*;
enum CUresult { CUDA_SUCCESS };

CUresult cuCtxGetCurrent(CUcontext* context);
CUresult cuCtxSetCurrent(CUcontext context);
// NOLINTEND
