<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-pico8-cart">
    <comment>PICO-8 cart</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.p8"/>
    <magic priority="60">
      <match type="string" offset="0" value="pico-8 cartridge"/>
    </magic>
  </mime-type>
</mime-info>
