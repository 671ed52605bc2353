"""The training loop."""

import math
import time
from dataclasses import asdict, dataclass

import torch

from lexscale.errors import LexscaleError
from lexscale.lm import checkpoints
from lexscale.lm.batches import batches, held_out_blocks, training_tokens
from lexscale.lm.checkpoints import Measured
from lexscale.lm.model import Network, Shape, State, mixed_precision
from lexscale.lm_options import RecipeSettings
from lexscale.progress import log, stage
from lexscale.settings import values_of
from lexscale.warehouse.model_folder import Manifest, ModelFolder

_WARM_UP_STEPS = 20
_DEFAULT_MINUTES, _DEFAULT_EPOCHS, _FEWEST_DEFAULT_STEPS = 5, 10, 100
_SECONDS_BETWEEN_CHECKPOINTS = 30
_MOST_TIME_IN_SAVING = 0.05
_STEPS_BETWEEN_CHECKS = 10  # Reading the loss makes a GPU wait.
_LOST = 3  # A model has diverged once its loss is this many times that of guessing.


@dataclass(frozen=True)
class Training:
    """What ``train`` returns. ``history`` has the steps whose weights were kept, and last the checkpoint's."""

    out: str
    tokenizer: str
    parameters: int
    device: str
    precision: str
    epochs: float
    history: tuple[Measured, ...]


class _Run:
    """All that a checkpoint holds."""

    def __init__(
        self,
        folder: ModelFolder,
        manifest: Manifest,
        recipe: RecipeSettings,
        device: torch.device,
        short: torch.dtype | None,
    ) -> None:
        self.short = short
        self.folder, self.manifest, self.recipe, self.device = folder, manifest, recipe, device
        self.shape = Shape(**values_of(Shape, recipe))
        torch.manual_seed(recipe.seed)
        self.network = Network(self.shape, manifest.counts).to(device)
        self.optimiser = torch.optim.Adam(self.network.parameters(), betas=(recipe.beta1, recipe.beta2), fused=True)
        self.scaler = torch.amp.GradScaler(device.type, enabled=short == torch.float16)  # against underflow
        self.held_out = torch.from_numpy(held_out_blocks(folder, manifest)).to(device, torch.int64)
        self.state: State | None = None
        self.snapshots: list[Measured] = []
        self.last = Measured(0, 0, 0.0, math.nan)

    def resume(self) -> None:
        saved = checkpoints.load(self.folder.checkpoint)
        if saved["digest"] != self.manifest.digest:
            raise LexscaleError(f"{self.folder.root}: the model was trained on another text; give --out a new folder")
        self.network.load_state_dict(saved["weights"])
        self.optimiser.load_state_dict(saved["optimiser"])
        if saved["scaler"]:
            self.scaler.load_state_dict(saved["scaler"])
        self.state = saved["state"] and (saved["state"][0].to(self.device), saved["state"][1].to(self.device))
        self.snapshots, self.last = [Measured(**one) for one in saved["snapshots"]], Measured(**saved["last"])
        torch.set_rng_state(saved["random"])
        if self.device.type == "cuda" and saved["cuda_random"] is not None:
            torch.cuda.set_rng_state(saved["cuda_random"])

    def check(self, nats: float, step: int) -> None:
        if not nats < _LOST * math.log(len(self.manifest.vocabulary)):
            raise LexscaleError(
                f"training diverged by step {step:,}, where the loss is {nats:.3g}; the checkpoint of step "
                f"{self.last.step:,} stays, and goes on if you train again with a lower --learning-rate"
            )

    def save(self, step: int, seconds: float, snapshot: bool) -> None:
        bits, weights = self.network.bits(self.held_out), self.network.state_dict()
        if not math.isfinite(bits) or not all(one.isfinite().all() for one in weights.values()):
            self.check(math.nan, step)
        self.last = Measured(step, step * self.recipe.batch * self.recipe.context, seconds, bits)
        if snapshot:
            checkpoints.save(self.folder.snapshot(step), {"weights": weights})
            self.snapshots.append(self.last)
        content = {
            "tokenizer": self.manifest.tokenizer,
            "vocabulary": self.manifest.vocabulary,
            "digest": self.manifest.digest,
            "shape": asdict(self.shape),
            "recipe": values_of(RecipeSettings, self.recipe),
            "weights": weights,
            "optimiser": self.optimiser.state_dict(),
            "scaler": self.scaler.state_dict(),
            "state": self.state,
            "random": torch.get_rng_state(),
            "cuda_random": torch.cuda.get_rng_state() if self.device.type == "cuda" else None,
            "snapshots": list(map(asdict, self.snapshots)),
            "last": asdict(self.last),
        }
        checkpoints.save(self.folder.checkpoint, content)
        if step:
            self.folder.note_training(self.manifest)


def train_model(
    folder: ModelFolder, manifest: Manifest, recipe: RecipeSettings, device: torch.device, mixed: bool = True
) -> Training:
    """Train, or go on from the checkpoint, until the recipe's steps or minutes are spent. Lock the folder first."""
    short = mixed_precision(device) if mixed else None
    with torch.random.fork_rng([device] * (device.type == "cuda")):
        run = _Run(folder, manifest, recipe, device, short)
        if folder.checkpoint.exists():
            run.resume()
            log.info("Going on from step %d; if its budget is spent, raise --minutes or --steps", run.last.step)
        else:
            run.save(0, 0.0, snapshot=False)
        try:
            _loop(run)
        except torch.OutOfMemoryError:
            raise LexscaleError("the GPU's memory is full; lower --batch, --context or --hidden") from None
    history = tuple(dict.fromkeys([*run.snapshots, run.last]))
    parameters = sum(one.numel() for one in run.network.parameters())
    epochs = run.last.tokens / training_tokens(manifest, manifest.shards)
    precision = str(short or torch.float32).removeprefix("torch.")
    return Training(str(folder.root), manifest.tokenizer, parameters, device.type, precision, epochs, history)


def _loop(run: _Run) -> None:
    recipe, step, (most_steps, most_seconds) = run.recipe, run.last.step, _budget(run)
    seconds, next_save = run.last.seconds, run.last.seconds + _SECONDS_BETWEEN_CHECKPOINTS
    began, shown, worst = time.monotonic() - seconds, 0, torch.zeros((), device=run.device)
    stream = batches(run.folder, run.manifest, recipe.batch, recipe.context, recipe.seed, step)
    with stage("Training", 100) as advance:
        while (progress := max(step / most_steps, seconds / most_seconds)) < 1:
            # The rate rises, holds, and then falls to nothing just as the budget ends.
            rate = min((step + 1) / _WARM_UP_STEPS, 1, (1 - progress) / recipe.decay if recipe.decay else 1)
            run.optimiser.param_groups[0]["lr"] = recipe.learning_rate * rate
            ids = torch.from_numpy(next(stream)).to(run.device, torch.int64, non_blocking=True)
            with torch.autocast(run.device.type, run.short, enabled=run.short is not None):
                loss, run.state = run.network.loss(ids, run.state)
            run.optimiser.zero_grad()
            run.scaler.scale(loss).backward()  # type: ignore[no-untyped-call]
            run.scaler.unscale_(run.optimiser)
            torch.nn.utils.clip_grad_norm_(run.network.parameters(), recipe.clip, foreach=True)
            run.scaler.step(run.optimiser)
            run.scaler.update()
            step, seconds, worst = step + 1, time.monotonic() - began, torch.maximum(worst, loss.detach())
            snapshot = step >= 10 and str(step).rstrip("0") in ("1", "2", "5")
            due = snapshot or seconds > next_save
            if (due := due or step >= most_steps or seconds >= most_seconds) or step % _STEPS_BETWEEN_CHECKS == 0:
                run.check(worst.item(), step)
            if due:
                run.check(run.network.bits(ids) * math.log(2), step)  # No loss has yet seen the last update.
                run.save(step, seconds, snapshot)
                cost = time.monotonic() - began - seconds
                next_save = seconds + max(_SECONDS_BETWEEN_CHECKPOINTS, cost / _MOST_TIME_IN_SAVING)
            while shown < int(100 * progress):
                shown += 1
                advance()


def _budget(run: _Run) -> tuple[float, float]:
    """The most steps and seconds. The default steps keep a small corpus from being learnt by heart."""
    recipe = run.recipe
    if recipe.steps or recipe.minutes:
        return recipe.steps or math.inf, 60 * (recipe.minutes or math.inf)
    tokens = _DEFAULT_EPOCHS * training_tokens(run.manifest, run.manifest.shards)
    return max(tokens // (recipe.batch * recipe.context), _FEWEST_DEFAULT_STEPS), 60 * _DEFAULT_MINUTES
