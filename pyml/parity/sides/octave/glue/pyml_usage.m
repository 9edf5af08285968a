function [reply, home] = pyml_usage(~, home)
  % The functions that Octave has been asked for, and the files of those that it holds.
  reply.path = builtin('path');
  pyml_set_path(home.plain);
  [reply.files, reply.names] = pyml_loaded_files();
  reply.root = OCTAVE_HOME();
  [reply.packages{1:2}] = pkg('prefix');
end
