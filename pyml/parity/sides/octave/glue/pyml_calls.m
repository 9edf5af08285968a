function out = pyml_calls(action, varargin)
  % What a capture holds, out of reach of the driver's `clear all`. See capture.py.
  persistent request known prompts is_busy
  switch action
    case 'start'
      mlock();
      request = varargin{1};
      known = repmat({struct('handle', [], 'kinds', struct(), 'digests', struct(), ...
                             'kept', 0, 'bytes', 0, 'parts', 0, 'has_objects', false)}, size(request.watched));
      prompts = 0;
      is_busy = false;
    case 'handle'
      if nargin == 2
        out = known{varargin{1}}.handle;
      elseif isempty(known{varargin{1}}.handle)
        known{varargin{1}}.handle = varargin{2};
      end
    case 'offer'
      [number, values, asked, count] = varargin{:};
      if is_busy  % a get method that pyml itself ran has made this call
        return
      end
      shared = globals_among(request.watched{number}.globals);
      is_busy = true;
      unwind_protect
        [known{number}, is_kept, values, is_lost] = considered(known{number}, {values, shared}, ...
                                                               asked, count, request);
      unwind_protect_cleanup
        is_busy = false;
      end_unwind_protect
      if is_lost
        if ~known{number}.has_objects
          write(struct('given_object', number), request);
        end
        known{number}.has_objects = true;
      elseif is_kept
        write(described(number, values, asked, shared), request);
      end
    case 'write'
      write(varargin{1}, request);
    case 'prompt'
      prompts += 1;
      if prompts > 1000
        error('pyml:interactive', 'it keeps asking for an answer other than Enter');
      end
  end
end

function [known, is_kept, values, is_lost] = considered(known, call, asked, count, request)
  % A kind of call that is new has room kept for it; of a common kind, only ever fewer are taken.
  [is_kept, values, is_lost] = deal(false, call{1}, false);
  bytes = sizeof(call);
  if known.kept >= request.most_calls || (known.kept && known.bytes + bytes > request.most_bytes)
    return
  end
  kind = ['k' hash('md5', kind_of(call{1}, asked))];
  alike = struct('kept', 0, 'last', 0);
  if isfield(known.kinds, kind)
    alike = known.kinds.(kind);
  end
  is_common = alike.kept >= request.most_alike || known.kept >= request.most_calls / 2 ...
              || known.parts >= request.most_parts;
  if is_common && count < 1.5 * alike.last
    return
  end
  [objects, parts] = objects_in(call);
  try
    if ~isempty(objects)
      assert(all(strcmp(objects_in(call(2)), 'containers.Map')), 'a global holds an object');
      call{1} = pyml_saved(values, false);
    end
    digest = ['d' hash('md5', [kind bytes_of(call, known.kept)])];
    if ~isempty(objects) && ~isfield(known.digests, digest)
      [values, bytes] = deal(verified(call{1}), sizeof(call));
    end
  catch
    is_lost = true;
    known.kinds.(kind) = struct('kept', alike.kept + 8, 'last', count);
    return
  end
  if ~isfield(known.digests, digest)
    known.digests.(digest) = is_kept = true;
    known.kinds.(kind) = struct('kept', alike.kept + 1, 'last', count);
    known.kept += 1;
    known.bytes += bytes;
    known.parts += parts;
  end
end

function values = verified(saved)
  % The arguments as they are stored, once a copy has been restored from them and found to be the
  % same. What get methods compute is read from that copy, so the driver's objects stay as they are.
  [copy, restored] = pyml_built(saved);
  values = saved;
  if ~isempty(restored)
    assert(isequaln(pyml_packed(pyml_saved(copy, false)), pyml_packed(saved)));
    values = pyml_saved(copy, true);
    pyml_built(values);  % which fails if a get method answers differently each time
  end
end

function kind = kind_of(values, asked)
  kind = sprintf('%d', asked, min([cellfun('size', values, 1), cellfun('size', values, 2)], 2));
  for at = 1:numel(values)
    value = values{at};
    kind = [kind ' ' class(value)];
    if ischar(value) && numel(value) < 20
      kind = [kind value(:)'];
    elseif isstruct(value)
      kind = sprintf('%s%d', kind, numfields(value));
    elseif (isnumeric(value) || islogical(value)) && ~issparse(value)
      x = value(:);
      traits = [isreal(x), any(x < 0), any(x == 0), all(x == 1), all(x == fix(x)), all(isfinite(x))];
      kind = [kind char('0' + traits)];
    end
  end
end

function [classes, parts] = objects_in(items)
  % The classes of the objects at any depth, within what handles have captured too.
  [classes, parts] = deal({}, 0);
  while ~isempty(items)
    parts += numel(items);
    items = items(~cellfun('isreal', items))(:);
    inside = {};
    for at = find(~cellfun(@isnumeric, items))'
      item = items{at};
      if is_function_handle(item)
        item = struct2cell(functions(item));
      elseif isstruct(item)
        item = struct2cell(item);
      elseif ~iscell(item)
        classes{end + 1} = class(item);
        continue
      end
      inside = [inside; item(:)];
    end
    items = inside;
  end
end

function bytes = bytes_of(value, otherwise_)
  % What cannot be saved, such as a map, counts as new.
  warning('off', 'all', 'local');
  try
    bytes = builtin('save', '-binary', '-', 'value');
  catch
    bytes = sprintf('%d', otherwise_);
  end
end

function shared_ = globals_among(names_)
  shared_ = struct();
  if ~isempty(names_)
    for name_ = builtin('who', 'global', names_{:})'
      eval(['global ' name_{1} '; shared_.(name_{1}) = ' name_{1} ';']);
    end
  end
end

function call = described(number, values, asked, shared)
  stack = dbstack(4);
  call = struct('number', number, 'values', {values}, 'asked', asked, 'globals', shared, ...
                'caller', '', 'folder', builtin('pwd'), ...
                'states', [builtin('rand', 'state'), builtin('randn', 'state')]);
  if ~isempty(stack) && ~strncmp(stack(1).name, 'pyml_', 5)
    call.caller = stack(1).name;
  end
end

function write(entry, request)
  % Add an entry to the log at once, as Octave may be killed at any time. See call_log.py.
  % Octave does not report every write that fails, so the end of the entry is read back.
  file = builtin('fopen', request.log, 'a');
  if file >= 0
    builtin('fseek', file, 0, 'eof');
    start = builtin('ftell', file);
    unwind_protect
      pyml_write(file, {entry}, request.levels, request.most);
      builtin('fwrite', file, request.separator);
    unwind_protect_cleanup
      builtin('fclose', file);
    end_unwind_protect
  end
  log = builtin('fopen', request.log, 'r+');
  builtin('fseek', log, -numel(request.separator), 'eof');
  is_whole = file >= 0 && builtin('ftell', log) > start ...
             && strcmp(builtin('fread', log, [1, Inf], 'char=>char'), request.separator);
  if ~is_whole
    builtin('frewind', log);
    builtin('fwrite', log, '!');  % over a byte that is there, which takes no room
  end
  builtin('fclose', log);
end
