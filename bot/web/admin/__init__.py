"""The admin site, in Indonesian. `app` lists its pages, and `visit` is what each of them works with."""
