<?xml version="1.0" encoding="UTF-8"?>
<mapping format="1" name="long_keys" arithmetic="double">
  <source name="keys" file="long_keys.csv">
    <port name="key" type="decimal" precision="28" scale="0"/>
    <port name="amount" type="decimal" precision="9" scale="2"/>
    <port name="real" type="double"/>
  </source>
  <aggregator name="by_key" group-by="key">
    <input from="keys"/>
    <output name="total" scale="3">SUM(amount) / 3</output>
    <output name="most" type="decimal">MAX(key)</output>
    <output name="text">TO_CHAR(amount) || '/' || key</output>
    <output name="as_text" type="string">real</output>
  </aggregator>
  <target name="t" file="out/t.csv"><input from="by_key"/></target>
</mapping>
