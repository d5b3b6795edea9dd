import pytest


@pytest.mark.native
def test_prints_each_methods_error_and_speed(cli):
    status, out, _ = cli("rsqrt")
    rows = {line.split()[0]: line.split()[1:] for line in out.splitlines() if line.strip()}
    assert status == 0
    assert rows["quake"][0] == "1.752339e-03"
    assert rows["lomont"][0] == "1.751302e-03"
    assert all(float(rows[method][1]) > 0 for method in ("tuned", "hardware", "exact"))


def test_too_many_steps(cli):
    status, out, err = cli("rsqrt", "--steps", 4)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "--steps" in err
