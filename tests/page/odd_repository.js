import { Repository } from "./harness.js";

export const tag = "<img src=x onerror=alert(1)>";
export const oddName = `</script><b>"&amp; \\N {{data}}`;

/** testdata/backends with names that look like markup, in two commits. */
export function oddRepository() {
  const steps = "    runs-on: ubuntu-latest\n    steps: [run: make]\n";
  const repository = new Repository("testdata/backends").write({
    ".github/workflows/odd.yml": `name: '${oddName}'
on:
  pull_request:
    paths: [core/**, .github/workflows/odd.yml]
jobs:
  first:
    name: '${tag}'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: bash 'ci/<i>.sh'
  second:
    needs: first
    if: vars.SECOND == 'on'
    uses: other/repository/.github/workflows/test.yml@v1
`,
    ".github/workflows/refused.yml": `on: push\njobs:\n  '${tag}':\n${steps}`,
    '.github/workflows/"&amp; \\N.yml': `on: push\njobs:\n  plain:\n${steps}`,
    "ci/<i>.sh": "pip install torch==2.9.0.dev20260101\n",
  });
  return repository.commit(tag).write({ "ci/<i>.sh": "pip install torch==2.9.0.dev20260102\n" }).commit(tag);
}
