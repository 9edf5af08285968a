function pyml_driver_path(action, given)
  % Keeps each folder's watched copy just ahead of that folder, wherever a driver puts it, so that a
  % name leads to the copy of the file that Octave would have run. See capture.py.
  persistent request at_start lifted is_shadowed
  if strcmp(action, 'start')
    mlock();
    request = given;
    at_start = without(folders_on_path(), request.mirrors);
    lifted = struct('folder', '', 'was_behind', {{}});
    is_shadowed = false;
  end
  if is_shadowed
    pyml_calls('write', struct('loaded', {pyml_loaded_files()}));
  end
  if strcmp(action, 'end')
    return
  end

  folders = lowered(without(folders_on_path(), request.mirrors), lifted, request.capturing);
  folders = without([folders, without(at_start, folders)], {request.capturing});
  lifted.folder = enter_twin(request);
  if ~isempty(lifted.folder)
    lifted.was_behind = folders(~cumsum(strcmp(folders, lifted.folder)));
    folders = [{lifted.folder}, without(folders, {lifted.folder})];
  end
  for at = 1:numel(request.mirrors)
    behind = cumsum(strcmp(folders, request.homes{at})) > 0;
    folders = [folders(~behind), request.mirrors(at), folders(behind)];
  end
  reorder([{request.capturing}, folders]);

  found = cellfun(@(name) builtin('file_in_loadpath', name), request.names, 'UniformOutput', false);
  is_shadowed = ~isempty(without(found(~cellfun('isempty', found)), request.files));
end

function folder = enter_twin(request)
  % The user's folder for which the current one stands, if it is a private twin.
  % Octave searches the current folder before the path, where no copy can get ahead of it. So the
  % driver works in the folder's empty twin, and the folder itself is lifted to the path's front.
  here = pyml_at_home(builtin('pwd'));
  at = find(strcmp(request.twinned, here) | strcmp(request.twins, here), 1);
  folder = ['' request.twinned{at}];
  if strcmp(folder, here)
    builtin('cd', request.twins{at});
  end
end

function folders = lowered(folders, lifted, marker)
  % With the lifted folder back in its place, unless the driver has since put it ahead of MARKER.
  is_lifted = strcmp(folders, lifted.folder);
  if find(is_lifted, 1) > find(strcmp(folders, marker), 1)
    folders(is_lifted) = [];
    last = find(is_among(folders, [{marker}, lifted.was_behind]), 1, 'last');
    folders = [folders(1:last), {lifted.folder}, folders(last + 1:end)];
  end
end

function reorder(wanted)
  % Setting the whole path is slow and reruns every PKG_ADD, so only its start is moved.
  missing = without(wanted, folders_on_path());
  if ~isempty(missing)
    builtin('addpath', missing{:}, '-end');
  end
  have = folders_on_path();
  shared = min(numel(have), numel(wanted));
  last = find(~strcmp(have(1:shared), wanted(1:shared)), 1, 'last');
  if last
    builtin('addpath', wanted{1:last});
  end
end

function folders = folders_on_path()
  folders = pyml_folders(builtin('path'))(2:end);
  folders = builtin('cellfun', @make_absolute_filename, folders, 'UniformOutput', false);
end

function folders = without(folders, others)
  folders(is_among(folders, others)) = [];
end

function found = is_among(folders, others)
  found = builtin('lookup', builtin('sort', others), folders, 'b');
end
