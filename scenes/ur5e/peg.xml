<!-- Three arms, each with a peg and a hole: one stiff, one compliant by control, and one by springs. -->
<mujoco model="peg in hole">
  <option timestep="0.0005" integrator="implicitfast" cone="elliptic"/>
  <include file="../studio.xml"/>
  <statistic center="-0.3 0 0.3" extent="1.6"/>
  <asset>
    <model name="cell" file="peg_cell.xml"/>
    <model name="rcc_cell" file="peg_rcc_cell.xml"/>
  </asset>
  <worldbody>
    <frame pos="0 -0.6 0"><attach model="cell" prefix="stiff_"/></frame>
    <frame pos="0 0 0"><attach model="cell" prefix="soft_"/></frame>
    <frame pos="0 0.6 0"><attach model="rcc_cell" prefix="rcc_"/></frame>
  </worldbody>
</mujoco>
