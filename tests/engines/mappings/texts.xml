<?xml version="1.0" encoding="UTF-8"?>
<mapping format="1" name="texts">
  <source name="texts" file="texts.csv">
    <port name="text" type="string" column="=text"/>
    <port name="id" type="integer"/>
    <port name="number" type="string"/>
  </source>
  <source name="joined" file="joined.csv" repeated-header="skip"><port name="code"/><port name="town"/></source>
  <target name="joined_out" file="out/joined.csv"><input from="joined"/></target>
  <source name="quoted" file="quoted.csv"><port name="a"/><port name="b"/></source>
  <expression name="converted">
    <input from="texts"/>
    <output name="strict" type="decimal">number</output>
    <output name="whole" type="integer" default="-1">number</output>
    <output name="lenient" type="integer" convert="lenient">text</output>
    <output name="short" type="string" precision="4" default="'long'">text</output>
    <output name="cut" type="string" precision="4" too-long="cut">text</output>
    <output name="rounded" type="integer">id / 4</output>
  </expression>
  <target name="plain" file="out/plain.csv"><input from="texts"/></target>
  <target name="numbers" file="out/numbers.csv"><input from="converted"/></target>
  <target name="raw" file="out/raw.csv" spreadsheet="false" empty-strings="null"><input from="texts"/></target>
  <target name="signs" file="out/signs.csv" spreadsheet="true" quoting="wrap" null-rows="keep"><input from="texts"/></target>
  <target name="nulls" file="out/nulls.csv" null="\N"><input from="quoted"/></target>
</mapping>
