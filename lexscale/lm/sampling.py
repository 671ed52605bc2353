"""Text from the LSTM, a token at a time, in streams that run side by side and know nothing of each other."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from lexscale.lm.model import Network
from lexscale.warehouse.model_folder import BREAK, UNKNOWN

_NOISE_AT_ONCE = 1 << 20
_MOST_STEPS_AT_ONCE = 256


@torch.inference_mode()
def sample_ids(network: Network, prompt: Sequence[int], temperatures: Sequence[float], seed: int) -> Iterator[Tensor]:
    """Without end, blocks of (time, streams) that follow the prompt. Each stream has its own temperature.

    The likeliest token, once Gumbel noise times the temperature is added to the logits, is an exact draw.
    """
    device, streams = network.output.bias.device, len(temperatures)
    random, scale = torch.Generator(device).manual_seed(seed), torch.tensor(temperatures, device=device)[:, None]
    _, state = network.lstm(network.embedding(torch.tensor([BREAK, *prompt], device=device)[:, None]))
    hidden, cells = (list(part.expand(-1, streams, -1).clone()) for part in state)
    # The first layer's input is one of a few tokens, so its product is looked up. One step of nn.LSTM costs far more.
    layers = [(w.T.contiguous(), u.T.contiguous(), a + b) for w, u, a, b in network.lstm.all_weights]
    entering, output = torch.addmm(layers[0][2], network.embedding.weight, layers[0][0]), network.output.weight.T
    bias, size = network.output.bias.clone(), network.lstm.hidden_size
    bias[UNKNOWN] = -torch.inf
    steps = min(max(_NOISE_AT_ONCE // (streams * len(bias)), 1), _MOST_STEPS_AT_ONCE)
    while True:
        uniform = torch.rand((steps, streams, len(bias)), generator=random, device=device).clamp_(min=1e-20)
        drawn = []
        for noisy in bias - scale * uniform.log_().neg_().log_():
            drawn.append(torch.addmm(noisy, hidden[-1], output).argmax(1))
            for layer, (inner, recurrent, offset) in enumerate(layers):
                gates = torch.addmm(offset, hidden[layer - 1], inner) if layer else entering.index_select(0, drawn[-1])
                candidate = gates.addmm_(hidden[layer], recurrent)[:, 2 * size : 3 * size].tanh()
                enter, forget, _, leave = gates.sigmoid_().chunk(4, 1)
                hidden[layer] = cells[layer].mul_(forget).addcmul_(enter, candidate).tanh().mul_(leave)
        yield torch.stack(drawn)
