function out = pyml_files(action, given)
  % What the stand-ins in files/ share. An action that is not listed here is a function's name, and
  % gives the arguments that it is to get, or else its results. See files.py.
  persistent watching = false;
  persistent known = struct();
  persistent compiled = struct();
  persistent scratch held
  switch action
    case 'held'
      out = held;
    case 'hold'
      held = given;
    case 'watch'
      watching = given;
    case 'forget'
      known = struct();
    case 'start'
      mlock();
      scratch = given{1};
      for name = {'audioread', 'gzip'}
        compiled.(name{1}) = file_in_loadpath([name{1} '.oct']);
      end
      compiled = take_autoloaded(compiled);
      builtin('addpath', given{2}{:});
    case 'take autoloaded'
      compiled = take_autoloaded(compiled);
    case 'headless'
      out = [scratch '/headless'];
    otherwise
      out = struct('arguments', {given}, 'results', {{}});
      named = builtin('cellfun', 'isclass', given, 'char');
      if ~isempty(given) && iscellstr(given{1})
        named(1) = true;
      end
      if watching && any(named)
        names = given;
        names(~named) = {''};
        key = '';
        if iscellstr(names)
          key = builtin('sprintf', '%s|', action, builtin('pwd'), names{:});
        end
        if isfield(known, key)
          answer = known.(key);
        else
          answer = ask(scratch, action, names);
          if isempty(answer.holds)
            known = struct();
          elseif ~isempty(key)
            known.(key) = answer;
          end
        end
        out = answer;
        out.arguments(~named) = given(~named);
      end
      out.compiled = '';
      if isfield(compiled, action)
        out.compiled = compiled.(action);
      end
  end
end

function answer = ask(scratch, name, names)
  question = struct('name', name, 'cwd', builtin('pwd'), 'path', builtin('path'), ...
                    'arguments', {names});
  file = builtin('fopen', [scratch '/question'], 'w');
  pyml_write(file, {question}, 9, Inf);
  builtin('fclose', file);
  pyml_bell('ring', scratch);
  pyml_bell('wait', scratch);
  file = builtin('fopen', [scratch '/answer'], 'r');
  answer = pyml_read(file){1};
  builtin('fclose', file);
end

function files = take_autoloaded(files)
  % Adds where the autoloaded file functions are, and removes their autoloads, which outrank ours.
  declared = autoload();
  ours = builtin('lookup', {'audioinfo', 'audiowrite', 'bzip2'}, {declared.function}, 'b');
  for at = find(ours)
    loaded = declared(at);
    files.(loaded.function) = loaded.file;
    autoload(loaded.function, loaded.file, 'remove');
  end
end
