classdef pyml_test_case < handle
  % Stands for matlab.unittest.TestCase. Its assertions are rewritten to call pyml_verify.
  properties
    TestData = struct();
    pyml_teardowns = {};
  end

  methods
    function addTeardown(self, varargin)
      self.pyml_teardowns{end + 1} = varargin;
    end

    function fixture = applyFixture(~, fixture)
    end

    function folder = createTemporaryFolder(~)
      folder = pyml_fixture('TemporaryFolderFixture')().Folder;
    end
  end
end
