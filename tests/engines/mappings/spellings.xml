<?xml version="1.0" encoding="UTF-8"?>
<mapping format="1" name="spellings">
  <source name="odd" file="odd_*.csv" delimiter="||" null="\N" decimal-mark="," thousands="." extra-fields="ignore-empty" missing-fields="null">
    <port name="id" type="integer"/>
    <port name="price" type="decimal" scale="2" column="Preis"/>
    <port name="note" type="string" precision="12" too-long="cut"/>
  </source>
  <source name="legacy" file="legacy.csv" encoding="windows-1252"><port name="note" column="näme"/></source>
  <union name="both"><input group="a" from="odd"/><input group="b" from="legacy"/></union>
  <target name="plain" file="out/plain.csv"><input from="both"/></target>
  <target name="sheet" file="out/sheet.csv" delimiter=";" quoting="strings" line-end="crlf" byte-order-mark="true" spreadsheet="true" decimal-mark="," thousands="space" null="n/a"><input from="odd"/></target>
</mapping>
