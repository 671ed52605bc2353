"""What a fit of Zipf's law returns. ``ZipfFit`` is also the schema of the table ``zipf_fits``."""

from dataclasses import dataclass

from lexscale.laws.results import column


@dataclass(frozen=True)
class ZipfFit:
    """One model fitted to one spectrum."""

    model: str = column("f1: power law in the mass function; f2: in the survival function; f3: in the ranks")
    xmin: int = column("The lower cut-off: only types that occur at least this often are fitted")
    beta: float = column("The exponent of the frequency spectrum, by maximum likelihood")
    beta_error: float | None = column("The 1-sigma error of beta; null at the edge of its range")
    log_likelihood: float = column("The natural log of the likelihood at beta")
    lr: float = column("2 ln(L / L0), where the null hypothesis is f1 with beta = 2")
    lr_limit: float | None = column(
        "The upper 3-sigma limit of lr under the null; null with too few simulations to resolve"
    )
    lr_p_value: float | None = column("The chance of an lr this large under the null; null without simulations")
    ks: float = column("The Kolmogorov-Smirnov distance between the data and the fitted model")
    p_value: float | None = column("The chance of a ks this large if the model is true; null without simulations")
    simulations: int = column("The number of simulated samples behind p_value")
    lr_simulations: int = column("Those behind lr_limit and lr_p_value: by default more, for a large vocabulary")
    fitted_types: int = column("The number of types that occur at least xmin times")
    at_edge: bool = column("Whether beta lies at the edge of the range that the model allows")
    best: bool = column("Whether this model has the highest likelihood of the three")
    vuong: float | None = column("The Vuong z against the best model, negative when worse; null for the best itself")
    vuong_p_value: float | None = column("The two-sided p-value of vuong: small when the best model is really better")


@dataclass(frozen=True)
class ZipfResult:
    """The fits of f1, f2 and f3, or none and a ``note`` that says why. The ``verdict`` is in plain words."""

    fits: tuple[ZipfFit, ...]
    note: str | None
    verdict: str


@dataclass(frozen=True)
class Alternative:
    """One rival's fit, and its comparison with the Zipf models.

    ``vuong`` is against the best of them and is positive when the rival is better. The cut-off power law contains f1,
    which rules that test out between the two; it has ``nested_lr`` = 2 ln(L / L1) instead.
    """

    model: str
    parameters: dict[str, float]
    at_edge: bool
    log_likelihood: float
    vuong: float | None
    vuong_p_value: float | None
    nested_lr: float | None
    nested_p_value: float | None

    def against(self, best: ZipfFit) -> tuple[float | None, float | None]:
        """The statistic and the p-value of whichever test applies against the best Zipf model."""
        if self.nested_lr is not None and best.model == "f1":
            return self.nested_lr, self.nested_p_value
        return self.vuong, self.vuong_p_value
