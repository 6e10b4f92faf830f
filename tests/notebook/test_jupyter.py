"""The magic in IPython's own kernel, and rlite's kernel, each through Jupyter's client."""

import base64
import io
import subprocess
import sys
from contextlib import contextmanager

import pytest
from jupyter_client.manager import start_new_kernel
from PIL import Image

PATIENCE = 60


class Notebook:
    def __init__(self, manager, client):
        self.manager, self.client = manager, client

    def run(self, code, on_output=lambda: None):
        """The outputs of a cell, as pairs of a kind and its contents."""
        outputs = []

        def receive(message):
            if message["msg_type"] not in ("status", "execute_input"):
                content = message["content"]
                outputs.append((content.get("name", message["msg_type"]), content))
                on_output()

        self.client.execute_interactive(
            code, output_hook=receive, timeout=PATIENCE, stop_on_error=False
        )
        return outputs

    def printed(self, code):
        outputs = self.run(code)
        assert {kind for kind, _ in outputs} <= {"stdout"}, outputs
        return "".join(content["text"] for _, content in outputs)

    def ask(self, request, *arguments):
        getattr(self.client, request)(*arguments)
        return self.client.get_shell_msg(timeout=PATIENCE)["content"]


@contextmanager
def opened(kernel, folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(folder / "share" / "jupyter"))
        for name in ("JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
            patch.setenv(name, str(folder / name))
        manager, client = start_new_kernel(PATIENCE, kernel, cwd=folder)
    try:
        yield Notebook(manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    with opened("python3", tmp_path_factory.mktemp("python")) as notebook:
        assert notebook.printed("%load_ext rlite") == ""
        yield notebook


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernel")
    subprocess.run(
        [sys.executable, "-m", "rlite", "install-kernel", "--prefix", folder], check=True
    )
    with opened("rlite", folder) as notebook:
        yield notebook


@pytest.fixture(params=["python", "kernel"])
def run_r(request):
    notebook = request.getfixturevalue(request.param)
    return lambda code: notebook.run(("%%rlite\n" if request.param == "python" else "") + code)


def picture(output):
    return Image.open(io.BytesIO(base64.b64decode(output[1]["data"]["image/png"])))


def test_text_and_tables_come_in_order(run_r):
    text, table, more = run_r("1 + 1\ndata.frame(a = '<b>')\ncat('end')")
    assert (text[1]["text"], more[1]["text"]) == ("[1] 2\n", "end")
    assert table[1]["data"]["text/plain"] == "    a\n1 <b>\n"
    assert "&lt;b&gt;</td>" in table[1]["data"]["text/html"]


def test_each_plot_shows_once_with_all_that_was_added(run_r):
    first, second = run_r("plot(cars)\nabline(h = 60, col = 'red', lwd = 5)\nhist(precip)")
    assert (255, 0, 0) in {colour for _, colour in picture(first).getcolors(1 << 16)}
    assert "precip" in second[1]["data"]["text/plain"]


def test_an_error_has_no_python_traceback_and_keeps_the_variables(run_r):
    ((kind, error),) = run_r("kept <- 7\nkep + 1")
    assert (kind, error["ename"]) == ("error", "RError")
    assert error["traceback"][:2] == ["<cell>:2: Error: object 'kep' not found", "    kep + 1"]
    assert run_r("kept")[0][1]["text"] == "[1] 7\n"


def test_a_warning_goes_to_standard_error(run_r):
    ((kind, warning),) = run_r("warning('careful')")
    assert kind == "stderr"
    assert "careful" in warning["text"]


def test_the_magic_moves_values_in_and_out(python):
    python.printed(
        "import pandas as pd; df = pd.DataFrame({'x': [1, 2, 3], 'y': [1, 3, 2]}); k = 4"
    )
    python.printed("%%rlite -i d=df -i k -o fit,total\nfit <- lm(y ~ x, d); total <- sum(d$x) * k")
    assert python.printed("print(total, round(fit.coefficients['x'], 9))") == "24 0.5\n"
    assert python.printed("k = 0\nn = %rlite { max(d$y) + k }\nprint(n)") == "7\n"
    ((_, shown),) = python.run("fit.summary()")
    assert "<table>" in shown["data"]["text/html"]
    assert "Python has no variable 'absent'" in python.run("%%rlite -i absent\n1")[0][1]["text"]


def test_the_magic_sizes_plots(python):
    (plot,) = python.run("%%rlite -w 400 -h 300\nplot(cars)")
    assert plot[1]["metadata"]["image/png"]["width"] == 400
    assert picture(plot).size == (600, 450)


def test_the_kernel_completes_explains_and_continues(kernel):
    assert kernel.ask("kernel_info")["language_info"]["name"] == "R"
    completion = kernel.ask("complete", "mean(cars$sp)", 12)
    assert (completion["matches"], completion["cursor_start"]) == (["speed"], 10)
    assert "default(x, w" in kernel.ask("inspect", "weighted.mean(1, ")["data"]["text/plain"]
    assert kernel.ask("is_complete", "f(1,")["status"] == "incomplete"
    assert kernel.ask("is_complete", "f(1)")["status"] == "complete"


def test_the_kernel_survives_an_interrupt(kernel):
    interrupts = [kernel.manager.interrupt_kernel]
    outputs = kernel.run(
        "held <- 5; message('go'); repeat {}", lambda: interrupts and interrupts.pop()()
    )
    assert outputs[-1][1]["evalue"] == "interrupted"
    assert kernel.printed("held") == "[1] 5\n"
