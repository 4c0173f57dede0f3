#include <doctest/doctest.h>

#include "animate/fingerprint.hpp"
#include "animate/studio.hpp"
#include "os/cgroup.hpp"

namespace pinhole::test {

#ifndef PINHOLE_SANITIZE  // A sanitizer needs far more addresses.
TEST_CASE("with room for fewer threads than asked for, fewer do the work") {
  Studio().sh(R"(
    pinhole animate spin.json --size 400x300 -o free
    ulimit -v 524288
    pinhole animate spin.json --size 400x300 -o tight --threads 64
    diff -r free tight)");
}
#endif

TEST_CASE("a limit on file sizes and a closed pipe are errors for every command") {
  const Studio studio;
  studio.refuses("ulimit -f 1; pinhole render spin.json --size 900x600 -o f/a.png", "cannot write");
  CHECK(studio.files("f").empty());
  for (const std::string command : {"render spin.json -o -", "render spin.json", "schema", "man"}) {
    studio.refuses("exec 3> >(true); wait $!; env --default-signal pinhole " + command + " >&3",
                   "cannot write");
  }
}

TEST_CASE("the tightest CPU quota above the process counts, in either kind of control group") {
  const TemporaryFolder root;
  CHECK(cgroup_limits(root.path()).cores == UINT64_MAX);
  root.write("proc/self/cgroup", "0::/pod/job\n");
  root.write("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/pod/job/pids.max", "40\n");
  root.write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  CHECK(cgroup_limits(root.path()).cores == 3);
  CHECK(cgroup_limits(root.path()).processes == 40);

  root.write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  CHECK(cgroup_limits(root.path()).cores == UINT64_MAX);
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  CHECK(cgroup_limits(root.path()).cores == 1);
}

TEST_CASE("a frame's hash is that of the bytes that were drawn, though the file changes at once") {
  const Studio studio;
  const auto hash = [&](const std::string& after_loading) {
    const ReadLog log;
    const LoadedJob loaded = load_job({studio / "spin.json"}, {});
    studio.sh(after_loading);
    return fingerprint(loaded, log);
  };
  const std::string original = hash("true");
  CHECK(hash("sed s/80/81/ spin.json > new; touch -r spin.json new; mv new spin.json") == original);
  CHECK(hash("true") != original);
}

TEST_CASE("the tasks of any Slurm array render every frame, and those of a range each one once") {
  const Studio studio;
  const auto written = [&](const std::string& tasks, int step) {
    return studio.sh("rm -rf f; tasks=(" + tasks +
                     "); export SLURM_ARRAY_TASK_STEP=" + std::to_string(step) + R"(
      export SLURM_ARRAY_TASK_COUNT=${#tasks[@]} SLURM_ARRAY_TASK_MIN=${tasks[0]} SLURM_ARRAY_TASK_MAX=${tasks[-1]}
      for task in "${tasks[@]}"; do
        SLURM_ARRAY_TASK_ID=$task "$SOURCE/scripts/slurm-animate.sbatch" spin.json -o f
      done | cut -d' ' -f2 | xargs; ls f | wc -l)");
  };
  CHECK(written("0 1 2", 1) == "4 4 4\n12\n");
  CHECK(written("3 8 13 18", 5) == "3 3 3 3\n12\n");
  CHECK(written("7", 1) == "12\n12\n");
  CHECK(written("2 5 7", 1).ends_with("\n12\n"));
  CHECK(written("1 2 90", 1).ends_with("\n12\n"));
}

}  // namespace pinhole::test
