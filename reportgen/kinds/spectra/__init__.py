"""A smooth curve over wavelengths, or the like, for each sample."""

from reportgen.host.kind import FullKind
from reportgen.kinds.spectra import bands, noise, plots, reading, recognition

KIND = FullKind(
    name="spectra",
    description="a curve over wavelengths, or the like, for each sample",
    rows=("sample", "samples"),
    variables=("channel", "channels"),
    recognise=recognition.recognise,
    defaults=recognition.defaults,
    measure=bands.axis_of,
    by_weight=True,
    many_variables=True,
    bands=bands.bands_of,
    claims=noise.noise_of,
    read=reading.read,
    ends=reading.ends,
    picture=plots.picture,
    meaning_figures=plots.weight_figures,
    sections={"spectra": "data"},
    # Neighbouring channels correlate for no reason of interest.
    replaces=("correlations", "lesson"),
)
