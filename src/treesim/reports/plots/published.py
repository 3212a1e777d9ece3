"""Published Pearson figures on the benchmarks' test sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Published:
    system: str
    source: str
    overall: float  # the benchmark's official figure, which needs every subset
    subsets: Mapping[str, float] = field(default_factory=dict)
    only_beside: str | None = None  # the recipe that rebuilds it, if it is of no interest to others


DOMAINS = ("answer-answer", "headlines", "plagiarism", "postediting", "question-question")
TRACKS = ("1", "2", "3", "4a", "4b", "5", "6")
_WOLVESAAR, _RTM, _ECNU = "Bechara et al., 2016", "Biçici, 2017", "ECNU's SemEval-2017 slides"


def _row(
    system: str, source: str, names: Sequence[str], *figures: float, only_beside: str | None = None
) -> Published:
    """`figures` are those of the subsets `names`, then the overall one."""
    subsets = dict(zip(names, figures[:-1], strict=True))
    return Published(system, source, figures[-1], subsets, only_beside)


# fmt: off
PUBLISHED: dict[str, dict[str, Published]] = {
    "sick": {
        "treelstm": Published("Dependency Tree-LSTM", "Tai et al., 2015", 0.8676),
        "malstm": Published("MaLSTM", "Mueller et al., 2016", 0.8822),
    },
    "sts2015": {"dls2015": Published("DLS@CU 2015", f"as given by {_WOLVESAAR}", 0.8015)},
    "sts2016": {
        "best": _row("SemEval-2016, best in each row", _WOLVESAAR, DOMAINS,
                     0.69235, 0.82749, 0.84138, 0.8669, 0.74705, 0.77807),
        "median": _row("SemEval-2016, median", _WOLVESAAR, DOMAINS,
                       0.48018, 0.76439, 0.78949, 0.81241, 0.57140, 0.68923),
        "baseline": _row("WOLVESAAR Baseline", _WOLVESAAR, DOMAINS,
                         0.48799, 0.71043, 0.80605, 0.84601, 0.61515, 0.69244,
                         only_beside="baseline"),
        "boosted": _row("WOLVESAAR Boosted", _WOLVESAAR, DOMAINS,
                        0.49415, 0.71439, 0.79655, 0.83758, 0.63509, 0.69453,
                        only_beside="boosted"),
        "xgboost": _row("WOLVESAAR XGBoost", _WOLVESAAR, DOMAINS,
                        0.49947, 0.72410, 0.79076, 0.84093, 0.62055, 0.69471,
                        only_beside="xgboost"),
        "saarsheff": _row("WOLVESAAR +Saarsheff", _WOLVESAAR, DOMAINS,
                          0.50628, 0.77824, 0.82501, 0.84861, 0.70424, 0.73050),
    },
    "sts2017": {
        "winner": _row("ECNU, the SemEval-2017 winner", _ECNU, TRACKS,
                       0.7440, 0.7493, 0.8559, 0.8131, 0.3363, 0.8518, 0.7706, 0.7316),
        "overlap": _row("Word-overlap baseline", _ECNU, TRACKS,
                        0.6045, 0.5155, 0.7117, 0.6220, 0.0320, 0.7278, 0.5456, 0.5370),
        "rtm_average": _row("RTM, average chosen on test", _RTM, TRACKS,
                            0.5302, 0.2144, 0.7398, 0.5481, 0.1101, 0.7103, -0.0204, 0.4105),
        "rtm_single": _row("RTM, single model chosen on test", _RTM, TRACKS,
                           0.5286, 0.2235, 0.7409, 0.5197, 0.0847, 0.6528, -0.0527, 0.4011,
                           only_beside="rtm"),
    },
}
# fmt: on


def published_beside(data: str, recipe: str) -> list[Published]:
    return [row for row in PUBLISHED.get(data, {}).values() if row.only_beside in (None, recipe)]
