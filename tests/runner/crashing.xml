<!-- One board, whose console names a way to crash. -->
<mujoco>
  <option timestep="0.0005"/>
  <extension>
    <plugin plugin="jcbsim.board">
      <instance name="b"><config key="firmware" value="crashing"/></instance>
    </plugin>
  </extension>
  <sensor><plugin name="b" instance="b"/></sensor>
</mujoco>
