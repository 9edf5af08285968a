function varargout = pyml_play(original, known, varargin)
  % Call the original with its objects made anew, and play the case's sequence of calls.
  % For a function those come first. For a class they follow the constructor. KNOWN has, for each
  % method, how many outputs it gives, whether it is static, and whether it gives its object back.
  % A step such as 'other = Stack' makes an object, and 'other.push' calls a method of that one.
  [given, restored] = pyml_built(varargin);
  calls = {};
  if numel(given) > 1 && ischar(given{end - 1}) && strcmp(given{end - 1}, 'pyml_calls')
    [given, calls] = deal(given(1:end - 2), given{end});
  end
  if ~isstruct(known)
    varargout = cell(1, nargout);
    for call = calls
      varargout = pyml_call(original, call{1}(2:end), nargout);
    end
    if isempty(restored)
      pyml_channel_arguments('hold', given);
    else
      pyml_channel_arguments('hold', [given(cellfun('isclass', given, 'containers.Map')), restored]);
    end
    varargout = pyml_call(original, given, nargout);
    return
  end
  if isfield(known, 'pyml_shares')  % a handle that is a property's default lasts with its class
    builtin('clear', '-functions');
  end
  objects = {original(given{:}), []};  % the case's own, and the other
  [name, values, raised] = deal('', {}, zeros(1, 0));
  for at = 1:numel(calls)
    name = calls{at}{1};
    place = 1 + (strncmp(name, 'other.', 6) || strncmp(name, 'other ', 6));
    if any(name == '=')
      objects{place} = original(calls{at}{2:end});
      [name, values] = deal('', {});
      continue
    end
    name = name(6 * place - 5:end);
    object = objects{place};
    before = pyml_contents(object);
    try
      [objects{place}, values] = pyml_invoke(object, name, calls{at}(2:end), known);
    catch problem
      % The sequence goes on after the class's own refusal, or an accident that changed nothing.
      is_accident = strncmp(problem.identifier, 'Octave:', 7);
      if at == numel(calls) || (is_accident && ~isequaln(before, pyml_contents(object)))
        rethrow(problem);
      end
      raised(end + 1) = at;
    end
  end
  contents = struct('values', {values}, 'raised', raised);
  result = struct('pyml_kind', 'returned', 'label', name, 'contents', contents);
  % Read now: the next case may clear the class, to reset its persistent variables.
  varargout = pyml_packed({result, objects{1}}, true, {});
end

function fields = pyml_contents(object)
  % Its private properties too. If a dependent one fails, they are unlike any others.
  warning('off', 'Octave:classdef-to-struct', 'local');
  try
    fields = builtin('struct', object);
  catch
    fields = tic();
  end
end

function values = pyml_call(original, given, count)
  values = cell(1, count);
  if count
    [values{:}] = original(given{:});
  else
    original(given{:});
  end
end
