<?xml version="1.0" encoding="UTF-8"?>
<!-- A desk has no task bar, so no window can be minimised or sent to another workspace. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <desktops><number>1</number></desktops>
  <margins><top>BADGE_ROOM</top></margins>
  <theme><titleLayout>LMC</titleLayout><animateIconify>no</animateIconify></theme>
  <placement><policy>Smart</policy><center>yes</center></placement>
</openbox_config>
