"""The network as a bundle holds it: weights in 8 bits, and a choice of arithmetic at load."""

import copy
from typing import Any, Optional

import torch
from torch import Tensor, nn
from torch.nn import functional

from .network import Network, to_bytes

LinearPackedParams: Any = torch.classes.quantized.LinearPackedParamsBase


class PackedLinear(nn.Module):
    """A linear layer that is stored in 8 bits. It runs once `prepare` has been called."""

    # TorchScript cannot read `|` on one of its own classes.
    packed: Optional[LinearPackedParams]  # noqa: UP045

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight, self.scales = to_bytes(linear.weight.detach())
        self.bias = torch.zeros(0) if linear.bias is None else linear.bias.detach()
        self.packed = None

    @torch.jit.export  # type: ignore[untyped-decorator]
    def prepare(self, precision: str) -> None:
        if precision == "int8":
            scales = self.scales[:, 0].double()
            zeros = torch.zeros_like(scales, dtype=torch.long)
            weight = torch._make_per_channel_quantized_tensor(self.weight, scales, zeros, 0)
            self.packed = torch.ops.quantized.linear_prepack(weight, None)
            self.weight = torch.zeros(0)
        else:
            kind = torch.half if precision == "fp16" else torch.float
            self.weight = (self.weight * self.scales).to(kind)
            self.bias = self.bias.to(kind)

    def forward(self, x: Tensor) -> Tensor:
        packed = self.packed
        if packed is None:
            return functional.linear(x.to(self.weight.dtype), self.weight, self.bias).float()
        # A few tokens have huge values; under one scale they would round the others away.
        peaks = x.abs().amax(2, keepdim=True).clamp_min_(1e-6)
        product = torch.ops.quantized.linear_dynamic(x / peaks, packed, True)
        return torch.addcmul(self.bias, product, peaks)


class PackedNetwork(Network):
    @torch.jit.export  # type: ignore[untyped-decorator]
    def prepare(self, precision: str) -> None:
        """Sets the layers' matrix products to fp32, fp16 or int8. Call it once, before use."""
        for layer in self.layers:
            layer.project.prepare(precision)
            layer.mix.prepare(precision)
            layer.up.prepare(precision)
            layer.down.prepare(precision)
            # These are read as tables, so they stay in fp32.
            layer.distance_query.prepare("fp32")
            layer.distance_key.prepare("fp32")


def script(network: Network) -> Any:
    """A TorchScript module to save."""
    packed = copy.deepcopy(network).cpu().eval().requires_grad_(False)
    packed.__class__ = PackedNetwork
    for layer in packed.layers:
        for name, part in list(layer.named_children()):
            if isinstance(part, nn.Linear):
                setattr(layer, name, PackedLinear(part))
    return torch.jit.script(packed)
