"""usage: run_recipe.py DOC REPOSITORY MERGE_BRANCH BASE_SHA

Runs the steps under "In CI" in DOC, as GitHub Actions would for a pull request whose
merge commit is on MERGE_BRANCH. Exits with 1 if the job would fail.
"""

import os
import re
import subprocess
import sys
import textwrap


def steps_in(doc, context):
    with open(doc, encoding="utf-8") as file:
        text = re.search(r"## In CI.*?```yaml\n(.*?)```", file.read(), re.DOTALL)[1]
    text = re.sub(r"\$\{\{ (.*?) \}\}", lambda found: context[found[1]], text)
    for step in re.split(r"^- ", text, flags=re.MULTILINE)[1:]:
        keys = re.findall(r"^  ([\w-]+): (.*(?:\n    .*)*)", "  " + step, re.MULTILINE)
        yield {key: textwrap.dedent(value.removeprefix("|\n")) for key, value in keys}


def mapping(text):
    return dict(re.findall(r'([\w-]+): "?([^,"}]*)', text))


def checkout(repository, path, ref, depth):
    return f"""git init -q {path}; cd {path}
        git fetch -q --depth={depth} file://{repository} {ref}
        git checkout -q FETCH_HEAD"""


def main(doc, repository, merge_branch, base_sha):
    context = {
        "github.event.number": "7",
        "github.event.pull_request.base.sha": base_sha,
        "github.repository": "owner/project",
        "github.token": "token",
    }
    failed = False
    for step in steps_in(doc, context):
        runs = {
            None: not failed,
            "always() && hashFiles('comment.md') != ''": os.path.exists("comment.md"),
        }
        if not runs[step.get("if")]:
            continue
        if "uses" in step:
            assert step["uses"].startswith("actions/checkout@"), step
            inputs = mapping(step["with"])
            ref, depth = inputs.get("ref", merge_branch), inputs.get("fetch-depth", 1)
            step["run"] = checkout(repository, inputs["path"], ref, depth)
        variables = os.environ | mapping(step.get("env", ""))
        variables["GITHUB_STEP_SUMMARY"] = os.path.abspath("summary")
        ended = subprocess.run(["bash", "-ec", step["run"]], env=variables, check=False)
        failed |= ended.returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
