"""A Gymnasium environment in which the actions go through the robot's firmware."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import gymnasium
import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray

from jcbsim.run import Failure, InputError, Run, Saved, Settings, StrPath

Vector = NDArray[np.float64]
Action = NDArray[np.float32]
Reading = str | Callable[[Run], float]  # a signal's name, or a function of the run


class RobotEnv(gymnasium.Env[Vector, Action]):
    """Each step writes `actions`, advances the run by `period` seconds and reads `observations`.

    An episode is terminated when `terminated` is not zero, or when the firmware crashes or the
    physics diverges, and then info["problem"] says why. It is truncated at the scenario's end, and
    then info["passed"] has the verdict of its checks.

    At each reset `randomize` draws settings as for `set`, and `on_reset` may set the pose, speeds
    and ctrl; both get the environment's generator. The firmware then boots for `warm_start` seconds
    with the links held, and the run goes on freely for `warm_up` seconds. Without those two
    functions or a scatter, that is simulated once, and each episode restores it with new noise.
    What you write into the model itself lasts until an episode with settings loads it again.
    """

    metadata = {"render_modes": ["rgb_array"]}

    def __init__(
        self,
        path: StrPath,
        *,
        period: float,
        observations: str | Sequence[str],
        actions: str | Sequence[str] = "*/ctrl",
        action_range: tuple[ArrayLike, ArrayLike] | None = None,
        reward: Reading | None = None,
        terminated: Reading | None = None,
        warm_start: float | None = None,
        warm_up: float = 0,
        randomize: Callable[[np.random.Generator], Settings] | None = None,
        on_reset: Callable[[Run, np.random.Generator], None] | None = None,
        firmware: StrPath | Iterable[StrPath] = (),
        set: Settings | None = None,
        render_mode: str | None = None,
        camera: str | int = -1,
    ) -> None:
        settings = dict(set or {}) | ({} if warm_start is None else {"warm_start": warm_start})
        if "seed" in settings:
            raise InputError("each episode draws its own seed; give yours to reset(seed=...)")
        self.run = run = Run(path, firmware=firmware, set=settings)
        timestep = run.model.opt.timestep
        if not (period >= timestep and abs(period / timestep - round(period / timestep)) < 1e-6):
            raise InputError(f"the period is {period} s; give a multiple of the {timestep} s step")
        if not 0 <= warm_up < run.duration:
            raise InputError(f"warm_up is {warm_up} s; give less than the run's {run.duration} s")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(f"render_mode is {render_mode!r}; give 'rgb_array' or None")
        self.period = period
        self.observations = self._names(observations)
        self.actions = self._names(actions)
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": 1 / period}
        self._reward, self._terminated = reward, terminated
        self._warm_up, self._randomize, self._on_reset = warm_up, randomize, on_reset
        self._camera = camera
        self._renderer: mujoco.Renderer | None = None
        self._start: Saved | None = None

        # A wrong name, or an action that nothing reads, shows now and not in some later episode.
        run[[name for name in (reward, terminated) if isinstance(name, str)]]
        run[self.actions] = run[self.actions]
        low, high = np.array([self._ctrl_range(name) for name in self.actions]).T
        if action_range is not None:
            low[:], high[:] = action_range
        self.action_space = gymnasium.spaces.Box(np.float32(low), np.float32(high))
        self.observation_space = gymnasium.spaces.Box(
            -np.inf, np.inf, (len(self.observations),), np.float64
        )

    def _names(self, patterns: str | Sequence[str]) -> list[str]:
        each = [patterns] if isinstance(patterns, str) else patterns
        return [name for pattern in each for name in self.run.signals(pattern)]

    def _ctrl_range(self, name: str) -> tuple[float, float]:
        model = self.run.model
        index = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_ACTUATOR, name.removesuffix("/ctrl"))
        if index < 0 or not model.actuator_ctrllimited[model.actuator_ctrladr[index]]:
            return -np.inf, np.inf
        return tuple(model.actuator_ctrlrange[model.actuator_ctrladr[index]])

    def _read(self, reading: Reading | None) -> float:
        if reading is None:
            return 0.0
        return float(self.run[reading] if isinstance(reading, str) else reading(self.run))

    def _observe(self) -> Vector:
        """A field of a message that has not come yet is 0 here."""
        observation = self.run[self.observations]
        observation[np.isnan(observation)] = 0
        self._last = observation.copy()
        return observation

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        """options["set"] has settings for this episode."""
        super().reset(seed=seed)
        unknown = [key for key in options or {} if key != "set"]
        if unknown:
            raise InputError(f"unknown option {unknown[0]!r}; the only one is 'set'")
        run = self.run
        own_seed = int(self.np_random.integers(2**31))
        settings = dict(self._randomize(self.np_random)) if self._randomize else {}
        settings |= (options or {}).get("set", {})
        if settings or run.scatters:
            self._start = None
            run.reset(seed=own_seed, set=settings)
        else:
            if self._start is None:
                run.reset()
                if not self._on_reset:
                    run.advance(self._warm_up)
                self._start = run.save()
            run.restore(self._start)
            run.reseed(own_seed)
        if self._on_reset:
            self._on_reset(run, self.np_random)
        if self._on_reset or self._start is None:
            run.advance(self._warm_up)
        return self._observe(), {"time": run.time}

    def step(self, action: Action) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        run = self.run
        space: Any = self.action_space
        if np.size(action) != len(self.actions):
            raise InputError(f"the action's shape is {np.shape(action)}; give {space.shape}")
        run[self.actions] = np.clip(action, space.low, space.high)
        try:
            run.advance(self.period)
        except Failure as failure:
            if not run.result().json["complete"]:
                return (
                    self._last.copy(),
                    0.0,
                    True,
                    False,
                    {"time": run.time, "problem": str(failure)},
                )
        info = {"time": run.time} | ({"passed": run.result().passed} if run.done else {})
        observation, reward = self._observe(), self._read(self._reward)
        return observation, reward, bool(self._read(self._terminated)), run.done, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        if self._renderer is not None and self._renderer.model is not self.run.model:
            self._close_renderer()
        if self._renderer is None:
            self._renderer = mujoco.Renderer(self.run.model)
        self._renderer.update_scene(self.run.data, self._camera)
        return self._renderer.render()

    def _close_renderer(self) -> None:
        if self._renderer is not None:
            self._renderer.close()
        self._renderer = None

    def close(self) -> None:
        self._close_renderer()
        self.run.close()


gymnasium.register("jcbsim/Robot-v0", entry_point="jcbsim.gym:RobotEnv")
