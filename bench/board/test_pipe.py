"""Text frames against packed ones over a pipe, with blocking reads: `fastcore xo --measure`."""

from fastcore.cli.xo.measuring import measure


def test_pipe(report):
    for series in measure((4, 4))[:2]:
        frames = f"{series.frame_bytes}-byte {series.form}"
        report.figure(f"Pipe: read one {frames} frame", series.summary()["median"], "µs")
        report.figure(f"Pipe: {frames} frames in bulk", series.bulk_rate / 1e6, "million/s")
