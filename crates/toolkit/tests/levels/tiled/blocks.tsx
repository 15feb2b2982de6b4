<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="blocks" tilewidth="16" tileheight="16" tilecount="8" columns="4">
 <image source="blocks.png" width="64" height="32"/>
 <tile id="1">
  <properties>
   <property name="kind" type="int" value="1"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <objectgroup name="collision">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="2">
  <properties>
   <property name="kind" type="int" value="3"/>
   <property name="solid" type="bool" value="false"/>
   <property name="sound" value="splash"/>
  </properties>
 </tile>
 <tile id="7">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
</tileset>
