"""The building block of both networks."""

from torch import nn

Pair = int | tuple[int, int]


def convolution(
    inputs: int, outputs: int, stride: Pair = 1, kernel: tuple[int, int] = (3, 3), dilation: int = 1
) -> nn.Sequential:
    """Convolution, normalisation and ReLU, keeping the size but for the stride."""
    padding = (kernel[0] // 2 * dilation, kernel[1] // 2 * dilation)
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
