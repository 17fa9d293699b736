"""`stridescope layout` agrees with PyTorch itself."""

import json

import pytest
import torch

IMAGES = torch.empty(2, 3, 5, 7).to(memory_format=torch.channels_last)
VOLUMES = torch.empty(2, 3, 4, 5, 7).to(memory_format=torch.channels_last_3d)


@pytest.mark.parametrize("x", [IMAGES, IMAGES[:, :, 1:4], IMAGES[:, :1].contiguous(), IMAGES[0], VOLUMES])
def test_verdicts_on_what_pytorch_prints(stridescope, x):
    last = torch.channels_last_3d if x.ndim == 5 else torch.channels_last
    verdicts = json.loads(stridescope("layout", "--shape", x.shape, "--strides", x.stride(), "--json").stdout)
    assert verdicts["contiguous"] == x.is_contiguous()
    assert verdicts["channelsLastContiguous"] == x.is_contiguous(memory_format=last)
    assert verdicts["stridesLikeChannelsLast"] == torch.ops.aten.is_strides_like_format(x, last)
    assert verdicts["nonOverlappingAndDense"] == torch.ops.aten.is_non_overlapping_and_dense(x)


def test_strides_in_bytes(stridescope):
    x = IMAGES.numpy()
    printed = stridescope("layout", "--shape", x.shape, "--strides", x.strides, "--itemsize", x.itemsize).stdout
    assert "Channels-last contiguous: yes" in printed


def test_strides_must_match_the_shape(stridescope):
    assert "2 dimensions, but 1 stride" in stridescope("layout", "--shape", "2,3", "--strides", "1", status=2).stderr
