"""The admin site, in Indonesian.

`app` lists its pages: `home`, `trying`, and a folder for each other part of the menu. The remaining modules are what
pages share, starting with `request`. `templates` has the same folders.
"""
