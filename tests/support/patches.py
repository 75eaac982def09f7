"""Node processes that differ from the product, which needs no switch for that."""

import os


def patched(folder, source):
    """The environment variables that make a Python process run `source` before anything else."""
    site = folder / "site"
    site.mkdir()
    (site / "sitecustomize.py").write_text(source)
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))}
