# It runs the capsift that the project has installed, and on the whole folder, since one file can break another.
- id: capsift
  name: capsift
  description: Checks skills, plugins, capabilities and their locks as hosts load them.
  entry: npx --no -- capsift check
  language: system
  pass_filenames: false
  always_run: true
