function [reply, home] = pyml_open(request, home)
  % Forget the last pair, set up the next, and describe its original.
  home.work = request.work;
  pyml_return_home(home, home.plain);
  home.work = pwd();
  if ~isequal(pyml_settings(), home.settings)
    reply.is_spoilt = true;
    return
  end
  pyml_files('forget');
  for name = {'TMPDIR', 'TEMP', 'TMP'}
    setenv(name{1}, request.temp);
  end
  pyml_close_figures();
  evalin('base', 'clear -all');
  fclose('all');
  format();
  warning('on', 'all');
  warning(home.warnings);
  shadows = any(cellfun(@is_known, request.names));

  pyml_progress(home, '.');
  for name = request.packages
    try
      pkg('load', name{1});
    catch problem
      reply = struct('package', name{1}, 'fault', problem.message);
      return
    end
  end
  if ~isempty(request.stand_ins)
    builtin('addpath', request.stand_ins{:}, '-end');
  end
  home.visible = builtin('path');  % a package that left the path would have to be read again
  if ~isempty(request.folders)
    builtin('addpath', request.folders{:});
  end
  home.copy = request.copy;
  if ~isempty(home.copy)
    builtin('addpath', home.copy{:});
  end
  pyml_setup(request, home);
  home.set_up = pyml_variables();
  home.user = builtin('path');
  if ~shadows
    home.visible = home.user;
  end
  reply = describe(request.code, request.file);
end

function known = is_known(name)
  known = any(builtin('exist', name, 'file') == [2, 3]) || builtin('exist', name, 'builtin');
end

function reply = describe(code, file)
  reply = builtin('struct', 'version', OCTAVE_VERSION(), 'takes', -1, 'gives', -1);
  if isempty(code)
    return
  end
  if code(1) ~= '@' && ~any(code == '>')
    found = pyml_which(code);
    if isempty(found.type)
      % Calling it brings Octave's own hint about the package that has it.
      builtin('evalin', 'base', [code '();']);
    elseif ~isempty(file) && ~is_same_file(found.file, file)
      builtin('error', 'Octave runs %s for the name %s, not %s', found.file, code, file);
    end
  end
  handle = pyml_handle(code);
  try
    reply.takes = nargin(handle);
    reply.gives = nargout(handle);
  end
end
