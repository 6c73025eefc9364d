"""What `import annotator` offers is listed in `api.pyi`. Each name loads when it is first used."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub("annotator", __file__)
