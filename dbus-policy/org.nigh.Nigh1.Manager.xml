<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<!-- What nighd answers to Introspect. bus-api.md explains each member. -->
<node>
  <interface name="org.nigh.Nigh1.Manager">
    <method name="StartBroadcasting">
    </method>
    <method name="StopBroadcasting">
    </method>
    <method name="StartDetecting">
    </method>
    <method name="StopDetecting">
    </method>
    <method name="Pause">
      <arg name="seconds" type="u" direction="in"/>
    </method>
    <method name="SetVisibility">
      <arg name="visibility" type="s" direction="in"/>
      <arg name="seconds" type="u" direction="in"/>
    </method>
    <method name="SetCorrection">
      <arg name="id" type="s" direction="in"/>
      <arg name="decibels" type="d" direction="in"/>
    </method>
    <method name="HoldVisibility">
      <arg name="visibility" type="s" direction="in"/>
    </method>
    <method name="GetFoundDevices">
      <arg name="ranges" type="a{ss}" direction="out"/>
    </method>
    <method name="GetPeers">
      <arg name="cursor" type="s" direction="out"/>
      <arg name="peers" type="aa{sv}" direction="out"/>
    </method>
    <method name="WaitForChanges">
      <arg name="cursor" type="s" direction="in"/>
      <arg name="timeout_ms" type="u" direction="in"/>
      <arg name="next_cursor" type="s" direction="out"/>
      <arg name="reset" type="b" direction="out"/>
      <arg name="events" type="aa{sv}" direction="out"/>
    </method>
    <method name="Subscribe">
      <arg name="options" type="a{sv}" direction="in"/>
    </method>
    <method name="Unsubscribe">
    </method>
    <method name="SetName">
      <arg name="name" type="s" direction="in"/>
    </method>
    <method name="SetLabel">
      <arg name="id" type="s" direction="in"/>
      <arg name="label" type="s" direction="in"/>
    </method>
    <method name="SetMuted">
      <arg name="id" type="s" direction="in"/>
      <arg name="muted" type="b" direction="in"/>
    </method>
    <method name="RemoveFriend">
      <arg name="id" type="s" direction="in"/>
    </method>
    <method name="AddFriends">
      <arg name="friends" type="aa{sv}" direction="in"/>
      <arg name="people" type="aa{sv}" direction="out"/>
    </method>
    <method name="Meet">
      <arg name="timeout_ms" type="u" direction="in"/>
      <arg name="code" type="s" direction="out"/>
      <arg name="person" type="a{sv}" direction="out"/>
    </method>
    <method name="GetPeople">
      <arg name="people" type="aa{sv}" direction="out"/>
    </method>
    <method name="GetInvitation">
      <arg name="invitation" type="s" direction="out"/>
    </method>
    <method name="GetHistory">
      <arg name="id" type="s" direction="in"/>
      <arg name="since" type="d" direction="in"/>
      <arg name="encounters" type="a(sssddsd)" direction="out"/>
    </method>
    <method name="ClearHistory">
      <arg name="id" type="s" direction="in"/>
    </method>
    <method name="GetPlaces">
      <arg name="places" type="aa{sv}" direction="out"/>
    </method>
    <method name="SetPlace">
      <arg name="name" type="s" direction="in"/>
      <arg name="region" type="s" direction="in"/>
      <arg name="visibility" type="s" direction="in"/>
      <arg name="notify" type="b" direction="in"/>
    </method>
    <method name="RemovePlace">
      <arg name="name" type="s" direction="in"/>
    </method>
    <method name="SealReport">
      <arg name="board" type="s" direction="in"/>
      <arg name="office" type="s" direction="in"/>
      <arg name="date" type="s" direction="in"/>
      <arg name="counter" type="t" direction="in"/>
      <arg name="first_heard" type="x" direction="in"/>
      <arg name="last_heard" type="x" direction="in"/>
      <arg name="present" type="b" direction="in"/>
      <arg name="report" type="ay" direction="out"/>
    </method>
    <method name="SignMembership">
      <arg name="room" type="s" direction="in"/>
      <arg name="key" type="ay" direction="in"/>
      <arg name="name" type="s" direction="in"/>
      <arg name="membership" type="ay" direction="out"/>
    </method>
    <method name="HoldDetecting">
    </method>
    <method name="MonitorRegions">
      <arg name="regions" type="as" direction="in"/>
    </method>
    <method name="RangeBeacons">
      <arg name="regions" type="as" direction="in"/>
    </method>
    <method name="TransmitBeacon">
      <arg name="beacon" type="s" direction="in"/>
      <arg name="power_dbm" type="i" direction="in"/>
      <arg name="alone" type="b" direction="in"/>
    </method>
    <method name="AcceptChannels">
      <arg name="topic" type="s" direction="in"/>
    </method>
    <method name="OpenChannel">
      <arg name="id" type="s" direction="in"/>
      <arg name="topic" type="s" direction="in"/>
      <arg name="timeout_ms" type="u" direction="in"/>
      <arg name="channel" type="u" direction="out"/>
      <arg name="peer" type="a{sv}" direction="out"/>
    </method>
    <method name="Send">
      <arg name="channel" type="u" direction="in"/>
      <arg name="message" type="ay" direction="in"/>
    </method>
    <method name="CloseChannel">
      <arg name="channel" type="u" direction="in"/>
    </method>
    <signal name="PeerArrived">
      <arg name="event" type="a{sv}"/>
    </signal>
    <signal name="PeerRangeChanged">
      <arg name="event" type="a{sv}"/>
    </signal>
    <signal name="PeerLeft">
      <arg name="event" type="a{sv}"/>
    </signal>
    <signal name="PeerChanged">
      <arg name="event" type="a{sv}"/>
    </signal>
    <signal name="StateChanged">
      <arg name="event" type="a{sv}"/>
    </signal>
    <signal name="PlaceChanged">
      <arg name="event" type="a{sv}"/>
    </signal>
    <signal name="FoundDevices">
      <arg name="ranges" type="a{ss}"/>
    </signal>
    <signal name="Measured">
      <arg name="measurement" type="a{sv}"/>
    </signal>
    <signal name="SignalsMissed">
    </signal>
    <signal name="RegionChanged">
      <arg name="region" type="s"/>
      <arg name="inside" type="b"/>
    </signal>
    <signal name="BeaconsRanged">
      <arg name="beacons" type="aa{sv}"/>
    </signal>
    <signal name="ChannelOpened">
      <arg name="channel" type="u"/>
      <arg name="peer" type="a{sv}"/>
    </signal>
    <signal name="ChannelReceived">
      <arg name="channel" type="u"/>
      <arg name="message" type="ay"/>
    </signal>
    <signal name="ChannelClosed">
      <arg name="channel" type="u"/>
    </signal>
    <signal name="LeaseEnded">
      <arg name="reason" type="s"/>
    </signal>
    <property name="AdvertisingInterval" type="u" access="read"><annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="false"/></property>
    <property name="BeaconFailure" type="s" access="read"></property>
    <property name="BluetoothAvailable" type="b" access="read"></property>
    <property name="ChosenVisibility" type="s" access="read"></property>
    <property name="Detecting" type="b" access="read"></property>
    <property name="FastClients" type="au" access="read"><annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="false"/></property>
    <property name="Identifier" type="s" access="read"></property>
    <property name="Name" type="s" access="read"></property>
    <property name="OnAir" type="b" access="read"></property>
    <property name="OnAirReason" type="s" access="read"></property>
    <property name="ScanDuty" type="d" access="read"><annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="false"/></property>
    <property name="ScanReason" type="s" access="read"><annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="false"/></property>
    <property name="State" type="s" access="read"></property>
    <property name="StateReason" type="s" access="read"></property>
    <property name="Transmitting" type="b" access="read"></property>
    <property name="Visibility" type="s" access="read"></property>
  </interface>
</node>
